package gallery_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/setup/snippet"
	"mcptray/internal/testbed"
	"mcptray/internal/testbed/scratch"
)

// An exchange is a value in a server's instructions, the answers to what is then asked, and what the server gets.
type exchange struct {
	name, value string // an option or a variable, and its value
	answers     []string
	want        string
}

func (e exchange) pasted() string {
	value, _ := json.Marshal(e.value)
	switch {
	case e.name == "Authorization":
		return fmt.Sprintf(`{"url": "https://example.com/mcp", "headers": {"Authorization": %s}}`, value)
	case strings.HasPrefix(e.name, "-"):
		return fmt.Sprintf(`{"command": "docker", "args": ["run", %q, %s]}`, e.name, value)
	}
	return fmt.Sprintf(`{"command": "notes", "env": {%q: %s}}`, e.name, value)
}

func (e exchange) check(t *testing.T) {
	t.Helper()
	draft, answers := read(t, e.pasted()), map[string]string{}
	asked := slices.DeleteFunc(slices.Clone(draft.Blanks), func(b snippet.Blank) bool { return b.Shown != "" })
	if len(asked) != len(e.answers) {
		t.Errorf("%s: asks for %+v", e.value, draft.Blanks)
		return
	}
	for i, blank := range asked {
		if blank.Value != "" {
			t.Errorf("%s: %q is kept as a secret", e.value, blank.Value)
		}
		answers[blank.Variable] = e.answers[i]
	}
	server, tokens, err := draft.Define("notes", answers)
	if err != nil {
		t.Errorf("%s: %v", e.value, err)
		return
	}
	in := server.Filled(tokens, nil)
	got := in.Env[e.name] + in.Headers[e.name]
	if strings.HasPrefix(e.name, "-") {
		got = in.Command[len(in.Command)-1]
	}
	if got != e.want {
		t.Errorf("%s gives %q, want %q", e.value, got, e.want)
	}
}

func TestNoSampleTextIsKept(t *testing.T) {
	for _, sample := range []string{
		"<<PASTE_HERE>>", "<<<your key>>>", "[YOUR-KEY]", "[api key]", "{{{key}}}", "«key»", "【你的密钥】", "__KEY__",
		"<key (from Settings)>", "your API key", "(paste it here)", "yourapikey", "my-api-key", "example_token", "password",
		"sk-1234567890", "change-me", "TODO",
	} {
		exchange{"NOTES_KEY", sample, []string{"swordfish"}, "swordfish"}.check(t)
		exchange{"Authorization", "Bearer " + sample, []string{"swordfish"}, "Bearer swordfish"}.check(t)
	}
	for _, sample := range []string{
		"your.email@company.com", "your_email@example.com", "user@example.com", "ann@yourcompany.com", "<you@work>",
		"<<PASTE_HERE>>", "username", "user", "your user name",
	} {
		exchange{"NOTES_USER", sample, []string{"ann@acme.io"}, "ann@acme.io"}.check(t)
		exchange{"--user", sample, []string{"ann@acme.io"}, "ann@acme.io"}.check(t)
	}
	const own = "postgresql://ann:sword%2Ffish@db.acme.io/shop" //nolint:gosec // Made up.
	for _, sample := range []string{
		"postgresql://username:password@localhost/dbname", "mysql://user:pass@host:port/database",
		"postgresql://localhost/mydb", "mongodb+srv://myuser:<password>@cluster.example.com/?w=1",
	} {
		exchange{"DATABASE_URI", sample, []string{own}, own}.check(t)
		exchange{"--rm", sample, []string{own}, own}.check(t)
	}
}

func TestAnAnswerReplacesOnlyWhatIsTheUsersOwn(t *testing.T) {
	one, two := []string{"/srv/a b"}, []string{"/srv/a", "/srv/b"}
	for _, e := range []exchange{
		{"Authorization", "Acme-Bearer ${TOKEN}", []string{"t"}, "Acme-Bearer t"},
		{"Authorization", "Token token=<your token>", []string{"t"}, "Token token=t"},
		{"--header", "Authorization: Acme-Key YOUR_KEY", []string{"t"}, "Authorization: Acme-Key t"},
		{"NOTES_AUTH", "Acme-Bearer <<PASTE_HERE>>", []string{"t"}, "Acme-Bearer t"},
		{"NOTES_AUTH", "<email>:<token>", []string{"a", "t"}, "a:t"},
		{"NOTES_COOKIE", "session=<value>", []string{"t"}, "session=t"},
		{"DATABASE_URI", "postgres://ann:password@db/shop", []string{"a/b"}, "postgres://ann:a%2Fb@db/shop"},

		{"-v", "/path/to/notes:/data:ro", one, "/srv/a b:/data:ro"},
		{"-v", `C:\Users\username\My Notes:/data`, one, "/srv/a b:/data"},
		{"--volume", "/path/to/notes:/path/to/notes", one, "/srv/a b:/srv/a b"},
		{"-v", "<path to notes>:/data", one, "/srv/a b:/data"},
		{"--mount", "type=bind,src=/Users/username/Desktop,dst=/work,ro", one, "type=bind,src=/srv/a b,dst=/work,ro"},
		{"--mount", "type=bind,source=/path/to/a.txt,target=/work/path/to/a.txt", one, "type=bind,source=/srv/a b,target=/work/path/to/a.txt"},
		{"FOLDERS", "/path/to/one,/path/to/two", two, "/srv/a,/srv/b"},
		{"FOLDERS", "/path/to/one:/opt/notes", one, "/srv/a b:/opt/notes"},
		{"FOLDER", "/path/to/my notes", one, "/srv/a b"},
		{"DATABASE", "sqlite:///path/to/notes.db", one, "sqlite:///srv/a b"},
		{"CONFIG", `{"root": "/path/to/notes", "port": 80}`, one, `{"root": "/srv/a b", "port": 80}`},
		{"-c", "cd /path/to/notes && node index.js", two[:1], "cd /srv/a && node index.js"},

		{"WIKI_URL", "https://your-team.wiki.net/wiki", []string{"acme"}, "https://acme.wiki.net/wiki"},
		{"WIKI_URL", "https://your-team.wiki.net/wiki", []string{"https://acme.wiki.net/"}, "https://acme.wiki.net/wiki"},
		{"WIKI_URL", "https://<team>.wiki.net/wiki", []string{"http://localhost:81/w"}, "http://localhost:81/w"},
		{"WIKI_URL", "https://wiki.example.com", []string{"wiki.acme.io"}, "https://wiki.acme.io"},
		{"WIKI_SITE", "<team>.wiki.net", []string{"acme"}, "acme.wiki.net"},
		{"WIKI_SITE", "yourcompany.wiki.net", []string{"https://acme.wiki.net/"}, "acme.wiki.net"},
		{"PROFILE", "<name>.json", []string{"work"}, "work.json"},
		{"PROFILE", "<name>.json", []string{"work.json"}, "work.json"},
	} {
		e.check(t)
	}
}

func TestAValueThatOnlyReadsLikeASampleMayBeGivenAgain(t *testing.T) {
	for name, value := range map[string]string{"DB_PASSWORD": "password", "DATABASE_URI": "postgresql://localhost/mydb"} {
		exchange{name, value, []string{value}, value}.check(t)
	}
	_, _, err := read(t, exchange{name: "MAIL", value: "your.email@company.com"}.pasted()).
		Define("notes", map[string]string{"MAIL": "your.email@company.com"})
	testbed.Holds(t, fmt.Sprint(err), "is a sample")
}

func TestRealValuesAreNotAskedFor(t *testing.T) {
	for name, value := range map[string]string{
		"AUTH_TYPE": "token", "--from": "notes[cli]", "--scope": "user", "MAIL": "ann@acme.io", "-v": "notes:/app/dist",
		"DATABASE_URI": "postgresql://localhost/shop", "WIKI_URL": "https://acme.wiki.net/wiki", "HOST": "[::1]",
	} {
		for _, blank := range read(t, exchange{name: name, value: value}.pasted()).Blanks {
			scratch.Equal(t, blank.Sample, "")
		}
	}
}

func TestAServicesOwnSchemeOutlivesItsToken(t *testing.T) {
	server, tokens, err := read(t, exchange{name: "Authorization", value: "Acme-Bearer swordfish"}.pasted()).Define("notes", nil)
	testbed.Must(t, err)
	scratch.Equal(t, tokens, map[string]string{"API_TOKEN": "swordfish"})
	scratch.Equal(t, server.Invocation().Headers["Authorization"], "Acme-Bearer {{API_TOKEN}}")
}
