package figma

import (
	"fmt"
	"strings"
	"testing"
)

var links = map[string]string{ // to the key and node, or to words of the refusal
	"https://www.figma.com/design/Key1/My-App?node-id=12-34&t=abc":             "{Key1 12:34}",
	"  figma.com/file/Key1?node-id=12%3A34\n":                                  "{Key1 12:34}",
	"HTTPS://WWW.FIGMA.COM/design/Key1/":                                       "{Key1 }",
	"https://www.figma.com/design/Key1/branch/Branch2/App?node-id=1:2":         "{Branch2 1:2}",
	"https://www.figma.com/design/Key1/branch?node-id=1-2":                     "{Key1 1:2}",
	"https://www.figma.com/proto/Key1/App?starting-point-node-id=5%3A6":        "{Key1 5:6}",
	"https://www.figma.com/board/Key1/Ideas":                                   "{Key1 }",
	"https://www.figma.com/design/Key1/App?node-id=I1-2;3-4%3B5-6&m=dev":       "{Key1 I1:2;3:4;5:6}",
	"https://www.figma.com/design/Key1/App?m=dev&amp;node-id=1-2":              "{Key1 1:2}",
	"https://embed.figma.com/design/Key1/App?node-id=1-2":                      "{Key1 1:2}",
	"https://www.figma.com/embed?url=https%3A%2F%2Ffigma.com%2Ffile%2FKey1%2F": "{Key1 }",
	"https://www.figma-gov.com/design/Key1/App":                                "{Key1 }",
	"See [the frame](https://www.figma.com/design/Key1/登录?node-id=1-2).":       "{Key1 1:2}",
	"Implement this: @https://www.figma.com/design/Key1/A?node-id=1-2":         "{Key1 1:2}",
	"https://www.figma.com/slides/Key1/Deck":                                   "Slides",
	"https://www.figma.com/community/file/123/Kit":                             "Community",
	"https://www.figma.com/design/Key1/App?node-id=1-2%26depth%3D1":            "node-id is damaged",
	"https://www.figma.com/design/..%2F..%2Fme":                                "not a link",
	"https://notfigma.com/design/Key1":                                         "not a link",
	"https://www.figma.com/files/recent":                                       "not a link",
	"":                                                                         "not a link",
}

func TestLinksAsPeoplePasteThem(t *testing.T) {
	for pasted, want := range links {
		l, err := parseLink(pasted)
		if got := fmt.Sprint(struct{ key, node string }{l.key, l.node}, err); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", pasted, got, want)
		}
	}
}

func FuzzLink(f *testing.F) {
	for pasted := range links {
		f.Add(pasted)
	}
	f.Fuzz(func(t *testing.T, pasted string) {
		l, err := parseLink(pasted)
		if err != nil {
			return
		}
		if again, err := parseLink("https://figma.com/design/" + l.key + "?node-id=" + l.node); err != nil || again.key != l.key || again.node != l.node || strings.ContainsAny(l.key, "/?#.%") {
			t.Errorf("%q gave %v, and that gave %v, %v", pasted, l, again, err)
		}
	})
}
