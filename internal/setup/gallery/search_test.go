package gallery

import (
	"slices"
	"strings"
	"testing"

	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/testbed"
)

func kindsOf(items []Item) (kinds []string) {
	for _, item := range items {
		kinds = append(kinds, item.Kind)
	}
	return kinds
}

func TestASearchPutsWhatWasMeantFirst(t *testing.T) {
	for query, want := range map[string]string{
		"lin": "linear", "  NOTION ": "notion", "notion mcp server": "notion", "Ｆｉｇｍａ": "figma", "draw.io": "drawio",
		"jira": "jira atlassian", "confluence": "atlassian", "gmail": "zapier", "whiteboards": "miro",
		"蓝湖": "lanhu", "高德": "amap", "会议纪要": "fireflies granola", "我的待办": "todoist", "figma设计稿": "figma",
	} {
		if got := strings.Join(kindsOf(Search(query)), " "); !strings.HasPrefix(got, want) {
			t.Errorf("%q finds %q, want %q first", query, got, want)
		}
	}
	for _, query := range []string{"zzz", "linear whiteboard", "火锅"} {
		if found := Search(query); len(found) > 0 {
			t.Errorf("%q finds %v", query, kindsOf(found))
		}
	}
}

func TestEachItemIsInOneGroupAndIsFoundByItsTitle(t *testing.T) {
	var grouped []string
	for _, group := range catalogue.Groups {
		grouped = append(grouped, kindsOf(InGroup(group))...)
	}
	if len(grouped) != len(Items()) || !slices.Equal(kindsOf(Popular()), popular) {
		t.Errorf("the groups have %v, and the popular ones are %v", grouped, kindsOf(Popular()))
	}
	for _, item := range Items() {
		if found := kindsOf(Search(string(item.Title))); len(found) == 0 || found[0] != item.Kind {
			t.Errorf("%s finds %v", item.Title, found)
		}
	}
}

func TestAServiceThatCannotBeOfferedSaysWhy(t *testing.T) {
	closed, ok := Absent("canva")
	if _, isNamed := Absent("zzz"); !ok || isNamed {
		t.Fatalf("Canva: %v, and no service: %v", ok, isNamed)
	}
	testbed.Holds(t, closed.String(), "Canva signs in only apps that it has approved")
}

func TestARowSaysWhatItTakes(t *testing.T) {
	for kind, want := range map[string]string{
		"files": "No account needed", "exa": "No account needed", "figma": "Token", "linear": "Sign-in", "notion": "Sign-in",
		"github": "Token", "playwright": "Download", "context7": "Download", "brave": "Token · Download",
	} {
		if got := Search(kind)[0].Takes(runtimes.Offer{}); got != want {
			t.Errorf("%s takes %q, want %q", kind, got, want)
		}
	}
	noNode := runtimes.Offer{Needs: []runtimes.Need{{Kind: runtimes.Node}}}
	testbed.Holds(t, Search("brave")[0].Takes(noNode), "Token · Node.js download")
}

func TestAPastedServerIsOfferedTheSimplerWay(t *testing.T) {
	for pasted, want := range map[string]string{
		"NOTION_TOKEN=YOUR_TOKEN npx -y @notionhq/notion-mcp-server":     "notion",
		"npx -y figma-developer-mcp --figma-api-key=YOUR_KEY --stdio":    "figma",
		"npx -y @modelcontextprotocol/server-filesystem /path/to/folder": "files",
		"npx -y mcp-remote https://mcp.atlassian.com/v1/sse":             "atlassian",
		"https://mcp.linear.app/mcp":                                     "",
		"npx -y @example/notes":                                          "",
	} {
		drafts, err := Read(pasted)
		testbed.Must(t, err)
		if item, _ := drafts[0].Simpler(); item.Kind != want {
			t.Errorf("%s is offered %q, want %q", pasted, item.Kind, want)
		}
	}
}

func TestAKnownServerIsTitledByItsService(t *testing.T) {
	drafts, err := Read("https://mcp.notion.com/mcp")
	testbed.Must(t, err)
	form := drafts[0].Form()
	for name, want := range map[string]string{
		"notion": "Notion", "notionapi": "Notion", "notion-mcp-2": "Notion 2", "work-notion": "Notion work", "wiki": "Notion wiki",
	} {
		if got := form.TitleOf(name); got != want || form.Picture() != "notion" {
			t.Errorf("%s is titled %q with the icon %q, want %q", name, got, form.Picture(), want)
		}
	}
}
