package catalogue

import (
	"strings"
	"testing"

	"mcptray/internal/state/definition"
)

// serverFor reads an address, or a command with any variables before it. A variable with no value is a token.
func serverFor(line string) (server definition.Server) {
	in := definition.Invocation{Env: map[string]string{}}
	for word := range strings.FieldsSeq(line) {
		variable, value, assigns := strings.Cut(word, "=")
		switch {
		case len(in.Command) > 0:
			in.Command = append(in.Command, word)
		case strings.HasPrefix(word, "http"):
			in.URL = word
		case assigns && value == "":
			server.SetSecret(variable, definition.Secret{})
		case assigns:
			in.Env[variable] = value
		default:
			in.Command = []string{word}
		}
	}
	server.Source = definition.SourceOf(in)
	server.Redefine(in)
	return server
}

func kindOf(l *Listing) string {
	if l == nil {
		return ""
	}
	return l.Kind
}

func TestAServiceIsKnownByItsHostOrItsPackage(t *testing.T) {
	for line, want := range map[string]string{
		"https://mcp.linear.app/sse":                                  "linear",
		"https://MCP.Notion.com/mcp":                                  "notion",
		"https://mcp.tavily.com/mcp/?tavilyApiKey={{KEY}}":            "tavily",
		"npx -y mcp-remote@latest https://mcp.linear.app/mcp":         "linear",
		"cmd /c npx -y @notionhq/notion-mcp-server@1.9.0":             "notion",
		"node /npm/bin/npx-cli.js mcp-remote https://mcp.wix.com/sse": "wix",
		"/usr/bin/mcp-remote https://mcp.wix.com/sse":                 "wix",
		"uvx mcp-atlassian":                                           "atlassian",
		"docker run -i --rm ghcr.io/github/github-mcp-server:v1":      "github",

		"https://mcp.linear.app.example.com/mcp":               "",
		"https://mcp.linear.app@example.com/mcp":               "",
		"https://mcp.linear.app{{REST}}":                       "",
		"http://mcp.linear.app/mcp":                            "",
		"npx --registry=https://npm.example.com -y tavily-mcp": "",
		"npx -y tavily-mcp-helper":                             "",
		"node notion.js":                                       "",
	} {
		if got := kindOf(Recognise(serverFor(line).Invocation())); got != want {
			t.Errorf("%s is taken for %q, want %q", line, got, want)
		}
	}
}

func TestEachListingIsRecognisedAsItself(t *testing.T) {
	for _, l := range All {
		if got := Recognise(l.Invocation()); got != l || Of(l.Server("x")) != l {
			t.Errorf("%s is taken for %q, and is stored as %q", l.Kind, kindOf(got), l.ID())
		}
	}
}

func TestTheSimplerWayNeverAllowsMoreOrGoesElsewhere(t *testing.T) {
	const github = "GITHUB_PERSONAL_ACCESS_TOKEN= "
	for line, want := range map[string]string{
		"NOTION_TOKEN= npx -y @notionhq/notion-mcp-server":      "notion",
		"JIRA_URL=https://shop.atlassian.net uvx mcp-atlassian": "atlassian",
		"https://mcp.atlassian.com/v1/sse":                      "atlassian",
		github + "npx -y @modelcontextprotocol/server-github":   "github",

		"JIRA_URL=https://jira.example.com uvx mcp-atlassian":                   "",
		"uvx mcp-atlassian --jira-url=https://jira.example.com":                 "",
		"READ_ONLY_MODE=true uvx mcp-atlassian":                                 "",
		"npx -y @supabase/mcp-server-supabase --read-only":                      "",
		github + "docker run -e GITHUB_HOST=x ghcr.io/github/github-mcp-server": "",
		"npx -y @modelcontextprotocol/server-github":                            "",
		"https://mcp.linear.app/mcp":                                            "",
		"npx -y tavily-mcp":                                                     "",
	} {
		if got := kindOf(Simpler(serverFor(line))); got != want {
			t.Errorf("%s is offered %q, want %q", line, got, want)
		}
	}
}

func TestAStoredTokenServerKeepsItsForm(t *testing.T) {
	for kind, variable := range map[string]string{"notion": "NOTION_TOKEN", "todoist": "TODOIST_API_KEY", "airtable": "AIRTABLE_API_KEY"} {
		stored := Of(definition.Server{Listed: kind})
		if stored.Package == "" || stored.MainToken().Variable != variable || !ByKind(kind).SignIn {
			t.Errorf("a stored %s is %+v", kind, stored)
		}
	}
}
