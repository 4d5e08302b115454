// Package catalogue lists other people's servers that the gallery offers. Each is one row.
package catalogue

import (
	"runtime"
	"slices"

	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
)

// A Listing is someone else's server that the gallery offers. Its Form has no settings.
type Listing struct {
	definition.Form
	Maker text.Phrase

	// It is a package on npm, at the version that was last seen to work, or else it is at a URL and
	// takes its token as a bearer token.
	Package, Version, LeastNode string
	Args, WindowsArgs           []string
	URL                         string
}

// Invocation is how its instructions would have it started.
func (l *Listing) Invocation() definition.Invocation {
	if l.URL != "" {
		bearer := definition.Bearer + definition.Mark(l.MainToken().Variable)
		return definition.Invocation{URL: l.URL, Headers: map[string]string{definition.Authorization: bearer}}
	}
	command := append([]string{"npx", l.Package + "@" + l.Version}, l.Args...)
	if runtime.GOOS == "windows" {
		command = append(command, l.WindowsArgs...)
	}
	return definition.Invocation{Command: command}
}

// ByKind returns the gallery's listing of the given kind, or nil.
func ByKind(kind string) *Listing { return find(All, kind) }

// Of returns the listing that a stored server was added from, or nil. It may have left the gallery since.
func Of(server definition.Server) *Listing { return find(slices.Concat(All, retired), server.Listed) }

func find(listings []*Listing, kind string) *Listing {
	if i := slices.IndexFunc(listings, func(l *Listing) bool { return l.Kind == kind }); i >= 0 {
		return listings[i]
	}
	return nil
}

// All is the rest of the gallery, in the order that it is shown.
var All = []*Listing{
	{
		Maker: "Notion", Package: "@notionhq/notion-mcp-server", Version: "2.5.2",
		Form: definition.Form{
			Kind: "notion", Title: "Notion", Summary: "Search, read and edit the Notion pages that you share with it.",
			Try: "Find my latest meeting notes in Notion, and list what is still to do.",
			Tokens: []*definition.Token{{
				Variable: "NOTION_TOKEN", Name: "Integration secret", Page: "https://www.notion.so/profile/integrations", Open: "Open the token page",
				Steps: "Make an internal integration, and copy its secret. Then give it access to some pages: it sees none until you do.",
				Check: probe{service: "Notion", url: "https://api.notion.com/v1/users/me", header: [2]string{"Notion-Version", "2025-09-03"}, account: "bot.workspace_name"}.check,
			}},
		},
	},
	{
		Maker: "GitHub", URL: "https://api.githubcopilot.com/mcp/",
		Form: definition.Form{
			Kind: "github", Title: "GitHub", Summary: "Read and change issues, pull requests and code.",
			Try: "Which GitHub issues are assigned to me?",
			Tokens: []*definition.Token{{
				Variable: "GITHUB_PERSONAL_ACCESS_TOKEN", Name: "Personal access token", Page: "https://github.com/settings/personal-access-tokens/new", Open: "Open the token page",
				Steps: "Name the token, choose its repositories, and allow Contents, Issues and Pull requests. Then generate it and copy it.",
				Check: probe{service: "GitHub", url: "https://api.github.com/user", account: "login"}.check,
			}},
		},
	},
	{
		Maker: "Brave", Package: "@brave/brave-search-mcp-server", Version: "2.1.4", LeastNode: "v22",
		Form: definition.Form{
			Kind: "brave", Title: "Brave Search", Summary: "Search the web, news, pictures and places.",
			Try: "Search with Brave for this week's news about type design.",
			Tokens: []*definition.Token{{ // its only known check spends a search
				Variable: "BRAVE_API_KEY", Name: "API key", Page: "https://api-dashboard.search.brave.com/app/keys", Open: "Open the key page",
				Steps: "Sign up and choose a plan. Then add an API key, and copy it.",
			}},
		},
	},
	{
		Maker: "Tavily", Package: "tavily-mcp", Version: "0.2.22",
		Form: definition.Form{
			Kind: "tavily", Title: "Tavily", Summary: "Research a question on the web, with sources.",
			Try: "Use Tavily to compare three tools for making mood boards.",
			Tokens: []*definition.Token{{
				Variable: "TAVILY_API_KEY", Name: "API key", Page: "https://app.tavily.com/home", Open: "Open the key page",
				Steps: "Sign in, and copy the API key. It starts with tvly-.",
				Check: probe{service: "Tavily", url: "https://api.tavily.com/usage"}.check,
			}},
		},
	},
	{
		Maker: "the community", Package: "airtable-mcp-server", Version: "1.14.0",
		Form: definition.Form{
			Kind: "airtable", Title: "Airtable", Summary: "Look up and change records in your Airtable bases.",
			Try: "List my Airtable bases, and describe the tables in the first.",
			Tokens: []*definition.Token{{
				Variable: "AIRTABLE_API_KEY", Name: "Personal access token", Page: "https://airtable.com/create/tokens/new", Open: "Open the token page",
				Steps: "Name the token, add the bases that it may use and these scopes, then copy it.",
				Boxes: []definition.Box{
					{Label: "schema.bases:read", Why: "to see the tables"}, {Label: "data.records:read", Why: "to read records"},
					{Label: "data.records:write", Why: "only if it may change them"},
				},
				Check: probe{service: "Airtable", url: "https://api.airtable.com/v0/meta/bases"}.check,
			}},
		},
	},
	{
		Maker: "Doist", Package: "@doist/todoist-mcp", Version: "11.0.0",
		Form: definition.Form{
			Kind: "todoist", Title: "Todoist", Summary: "See, add and complete your tasks.",
			Try: "What is due in Todoist this week?",
			Tokens: []*definition.Token{{
				Variable: "TODOIST_API_KEY", Name: "API token", Page: "https://app.todoist.com/app/settings/integrations/developer", Open: "Open the token page",
				Steps: "Under Settings, Integrations, Developer, copy the API token.",
				Check: probe{service: "Todoist", url: "https://api.todoist.com/api/v1/projects?limit=1"}.check,
			}},
		},
	},
	{
		Maker: "Upstash", Package: "@upstash/context7-mcp", Version: "4.1.1", LeastNode: "v20.18",
		Form: definition.Form{
			Kind: "context7", Title: "Context7", Summary: "Current manuals for code libraries, for building prototypes.",
			Try: "Use Context7 to show how to make a dark theme in Tailwind.",
			Tokens: []*definition.Token{{
				Variable: "CONTEXT7_API_KEY", Name: "API key (optional)", Page: "https://context7.com/dashboard", Open: "Open the key page", Optional: true,
				Steps: "It works without a key, and allows more requests with one. Sign in, make a key, and copy it.",
			}},
		},
	},
	{
		Maker: "Firecrawl", Package: "firecrawl-mcp", Version: "3.26.0", LeastNode: "v22",
		Form: definition.Form{
			Kind: "firecrawl", Title: "Firecrawl", Summary: "Read web pages and whole sites as clean text.",
			Try: "Use Firecrawl to read this page, and sum it up: <link>",
			Tokens: []*definition.Token{{
				Variable: "FIRECRAWL_API_KEY", Name: "API key", Page: "https://www.firecrawl.dev/app/api-keys", Open: "Open the key page",
				Steps: "Sign in, and copy an API key. It starts with fc-.",
				Check: probe{service: "Firecrawl", url: "https://api.firecrawl.dev/v2/team/credit-usage"}.check,
			}},
		},
	},
	{
		Maker: "Microsoft", Package: "@playwright/mcp", Version: "0.0.83",
		Args: []string{"--isolated"}, WindowsArgs: []string{"--browser", "msedge"}, // copies cannot share a profile, and every PC has Edge
		Form: definition.Form{
			Kind: "playwright", Title: "Playwright", Summary: "Open web pages, click through them and take screenshots.",
			Notice: "It uses Google Chrome, or Edge on Windows, in a window of its own where you are not signed in.",
			Try:    "Open this page with Playwright, and take a screenshot at phone size: <link>",
		},
	},
}

// retired are those whose place in the gallery a built-in server has taken.
var retired = []*Listing{
	{
		Maker: "the MCP project", Package: "@modelcontextprotocol/server-memory", Version: "2026.8.31",
		Form: definition.Form{
			Kind: "memory", Title: "Memory", Summary: "Remember facts from one chat to the next, on this computer.",
			Try: "Remember that our brand colour is teal.",
		},
	},
}
