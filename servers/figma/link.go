package figma

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/kit"
)

// A link is a file, and perhaps one node in it.
type link struct {
	key  string
	slug string // the file's name, with dashes for its spaces and signs
	node string // as the API spells it: "12:34", or "I12:34;56:78" inside an instance
}

const (
	digits       = "0123456789"
	alphanumeric = digits + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	readableKinds   = []string{"design", "file", "proto", "board"}
	unreadableKinds = []string{"slides", "deck", "make", "buzz", "site"}
)

func madeOf(s, characters string) bool { return s != "" && strings.Trim(s, characters) == "" }

func validID(id string) bool { return madeOf(id, alphanumeric+":;") && strings.Trim(id, ":;") == id }

// parseLink reads a link in any form that Figma hands out, also from the middle of a sentence.
func parseLink(pasted string) (link, error) {
	u := findURL(pasted)
	if u != nil && strings.Trim(u.Path, "/") == "embed" {
		u = findURL(u.Query().Get("url"))
	}
	if u == nil {
		return link{}, notALink()
	}
	path := append(strings.Split(strings.Trim(u.Path, "/"), "/"), "", "", "")
	kind, key, slug := strings.ToLower(path[0]), path[1], path[2]
	if path[2] == "branch" && path[3] != "" {
		key, slug = path[3], ""
	}
	switch {
	case kind == "community":
		return link{}, kit.Fail(toolerror.InvalidArgument,
			`That is a Community page, not a file. `+
				`Ask the user to press "Open in Figma" there, and to give the link of their copy.`)
	case slices.Contains(unreadableKinds, kind):
		return link{}, unsupportedFile()
	case !slices.Contains(readableKinds, kind) || !madeOf(key, alphanumeric):
		return link{}, notALink()
	}
	node, err := parseNode(cmp.Or(u.Query().Get("node-id"), u.Query().Get("starting-point-node-id")))
	return link{key, slug, node}, err
}

func parseNode(given string) (string, error) {
	node := strings.ReplaceAll(strings.TrimPrefix(given, "#"), "-", ":")
	if node != "" && !validID(node) {
		return "", kit.Fail(toolerror.InvalidArgument, "The link's node-id is damaged. It should look like node-id=12-34.")
	}
	return node, nil
}

// findURL returns the first address on one of Figma's hosts in text, or nil.
func findURL(text string) *url.URL {
	separates := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"<>`“”，。：\u00a0\uFEFF", r) }
	for word := range strings.FieldsFuncSeq(text, separates) {
		if _, target, ok := strings.Cut(word, "]("); ok { // Markdown
			word = target
		}
		word = strings.TrimRight(strings.TrimLeft(word, "@('["), ".,;!?)']")
		if !strings.Contains(word, "://") {
			word = "https://" + word
		}
		// Go drops a query pair that holds a raw semicolon, as ids inside instances do. A short id has a #.
		u, err := url.Parse(strings.NewReplacer("&amp;", "&", "node-id=#", "node-id=", ";", "%3B").Replace(word))
		if err != nil {
			continue
		}
		host := "." + strings.ToLower(u.Hostname())
		if len(u.Path) > 1 && (strings.HasSuffix(host, ".figma.com") || strings.HasSuffix(host, ".figma-gov.com")) {
			return u
		}
	}
	return nil
}

func notALink() error {
	return kit.Fail(toolerror.InvalidArgument,
		`That is not a link to a Figma file. `+
			`Ask the user to right-click a frame in Figma and choose "Copy link to selection". `+
			`A link looks like https://www.figma.com/design/KEY/Name?node-id=12-34.`)
}

func unsupportedFile() error {
	return kit.Fail(toolerror.InvalidArgument,
		"Figma does not let other programs read Slides, Make, Buzz or Sites files. "+
			"Ask the user to copy the frames into a design file.")
}
