package figma_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"mcptray/internal/health"
	"mcptray/internal/testbed"
	"mcptray/servers/figma"
	"mcptray/servers/figma/figmatest"
	"mcptray/servers/kit"
)

const token = "made-up-for-tests"

func config(api string) kit.Config {
	return kit.Config{Token: token, Settings: kit.Settings{"api_url": {api}}}
}

func serve(t *testing.T, api string) testbed.Client {
	t.Helper()
	return testbed.Serve(t, &figma.Description, config(api), nil).Client
}

func link(url string) string { return `{"url":"` + url + `"}` }

// replying is a Figma that gives one reply to everything. headers are names and values in turn.
func replying(t *testing.T, status int, body string, headers ...string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestADesignIsDescribed(t *testing.T) {
	api := figmatest.Start(t)
	api.Accept(token, "Studio")
	client := serve(t, api.URL)
	_, got, _ := strings.Cut(client.Call("get_design", link(figmatest.Link)), "\n\n")
	want := `frame #1:2 "Sign in" 390x844 col gap=16 align=center pad=48,24 fill=linear-gradient(180deg,#0000FF80 0%,#0000FF00 50%),#FFFFFF clip
 text #1:3 "Title" 342x64 w=fill h=hug fill=#1A1A1A font="Inter" size=24 weight=400 line=32 text-align=center span("back" weight=700) style="Heading" text="Welcome \"back\"\n欢迎"
 instance #1:5 "Button" 342x48 stroke=#000000 stroke-width=1.5 radius=8 drop-shadow=(0 2 4 0 #00000040) of="Kind=Primary"
  vector #I1:5;9:2 "Arrow" 24x24 at=10,12 rotate=90 opacity=0.5
 ellipse #1:6 "Badge" 20x20 at=360,10
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	testbed.Holds(t, client.Call("get_design", link("figma.com/design/SignIn")), `page #0:1 "Screens"`, "\n frame #1:2")
	testbed.Holds(t, client.Call("get_design", link("figma.com/design/SignIn?node-id=I1:5;9:2")), `"Arrow"`)
	testbed.Holds(t, client.Fail("get_design", link("figma.com/design/SignIn?node-id=7-7")), "no layer 7:7")
	testbed.Holds(t, client.Fail("get_design", link("figma.com/slides/SignIn")), "Slides")
	if api.Reads() != 4 {
		t.Errorf("%d reads were spent, want 4", api.Reads())
	}
}

func TestEachRefusalHasItsOwnRemedy(t *testing.T) {
	for _, c := range []struct {
		status       int
		body         string
		headers      []string
		code, remedy string
	}{
		{403, `{"status":403,"err":"Invalid token"}`, nil, "AUTH_EXPIRED", "replace it in MCP Tray"},
		{401, `{"error":true,"status":401,"message":"Token has expired"}`, nil, "AUTH_EXPIRED", "90 days"},
		{403, `{"err":"Invalid scope(s): current_user:read. This endpoint requires the file_content:read scope"}`, nil, "PERMISSION_DENIED", "file_content:read ticked"},
		{403, `{"err":"File not exportable"}`, nil, "PERMISSION_DENIED", "Ask the owner"},
		{404, `{"err":"Not found"}`, nil, "NOT_FOUND", "shared with"},
		{400, `{"err":"Request too large. If applicable, filter by query params."}`, nil, "TOO_LARGE", "one frame"},
		{429, `{"err":"Rate limit exceeded"}`, []string{"Retry-After", "396749", "X-Figma-Plan-Tier", "starter"}, "RATE_LIMITED", "6 reads a month. Try again on "},
		{429, `{}`, []string{"Retry-After", "30"}, "RATE_LIMITED", `in 30 seconds.","retriable":true`},
		{503, ``, nil, "UPSTREAM_DOWN", "few minutes"},
		{403, `<html>Blocked</html>`, nil, "UPSTREAM_DOWN", "proxy"},
		{200, `<html>Sign in to the Wi-Fi</html>`, nil, "UPSTREAM_DOWN", "proxy"},
		{400, `{"err":"bad header ` + token + `"}`, nil, "INVALID_ARGUMENT", "[hidden]"},
	} {
		testbed.Holds(t, serve(t, replying(t, c.status, c.body, c.headers...)).Fail("get_design", link(figmatest.Link)), `"code":"`+c.code, c.remedy)
	}
	offline := serve(t, "http://127.0.0.1:9").Fail("get_design", link(figmatest.Link))
	testbed.Holds(t, offline, "cannot be reached")
	testbed.Lacks(t, offline, "127.0.0.1")
}

func TestTheTokenFollowsNoRedirectToAnotherHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Figma-Token") != "" {
			t.Error("the other host was given the token")
		}
	}))
	defer other.Close()
	serve(t, replying(t, http.StatusFound, "", "Location", other.URL)).Fail("get_design", link(figmatest.Link))
}

func TestATokenIsRejectedOnlyWhenFigmaSaysSo(t *testing.T) {
	const needs = `. This endpoint requires the current_user:read scope"}`
	for _, c := range []struct {
		status   int
		body     string
		want     kit.Verdict
		rejected bool
	}{
		{200, `{"id":"1","handle":"Studio"}`, kit.Verdict{Accepted: true, Account: "Studio"}, false},
		{403, `{"err":"Invalid scope(s): file_content:read, file_metadata:read` + needs, kit.Verdict{Accepted: true}, false},
		{403, `{"err":"Invalid scope(s): file_comments:read` + needs, kit.Verdict{Accepted: true, Lacks: "file_content:read"}, false},
		{403, `{"status":403,"err":"Invalid token"}`, kit.Verdict{}, true},
		{401, `{"error":true,"message":"Token has expired"}`, kit.Verdict{}, true},
		{429, `{"err":"Rate limit exceeded"}`, kit.Verdict{}, false},
		{500, `{"err":"Oops"}`, kit.Verdict{}, false},
		{403, `<html>Invalid token</html>`, kit.Verdict{}, false},
		{200, `<html></html>`, kit.Verdict{}, false},
	} {
		got, err := figma.Description.Token.Check(t.Context(), config(replying(t, c.status, c.body)))
		if got != c.want || health.Is(err, health.TokenRejected) != c.rejected {
			t.Errorf("%d %s gave %+v, %v", c.status, c.body, got, err)
		}
	}
}

func TestAnAnswerOverBudgetSaysWhatIsMissing(t *testing.T) {
	group := `{"id":"2:1","name":"Group","type":"GROUP","children":[` + strings.Repeat(`{"id":"3:1","name":"Leaf","type":"STAR"},`, 199) + `{"id":"3:2","type":"STAR"}]}`
	api := replying(t, 200, `{"document":{"type":"DOCUMENT","children":[`+group+`,`+group+`]}}`)
	got := serve(t, api).Call("get_design", `{"url":"figma.com/design/Key","max_tokens":1000}`)
	testbed.Holds(t, got, "This is not the whole design", "\n … 200 more\n")
	if len(got) > 2000 || strings.Count(got, "group #2:1") != 2 {
		t.Errorf("%d bytes:\n%s", len(got), got)
	}
}

// The real replies are other people's, and are not part of the project.
func TestRealFilesKeepAllTheirVisibleText(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/data/figma/files/*.json*")
	if len(paths) == 0 {
		t.Skip("the real files are not here")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			reply := readReply(t, path)
			url, top := "figma.com/design/Key", gjson.Get(reply, "document")
			if id := gjson.Get(reply, "nodes.@keys.0").Str; id != "" {
				url, top = url+"?node-id="+id, gjson.Get(reply, "nodes.*.document")
			}
			got := serve(t, replying(t, 200, reply)).Call("get_design", `{"url":"`+url+`","max_tokens":100000}`)
			if strings.Contains(got, "not the whole design") {
				testbed.Holds(t, got, " more\n")
				return
			}
			var check func(node gjson.Result)
			check = func(node gjson.Result) {
				if node.Get("visible").Type == gjson.False {
					return
				}
				if text := node.Get("characters").Str; text != "" && !strings.ContainsAny(text, "\u00a0\u2028") {
					testbed.Holds(t, got, fmt.Sprintf("text=%q", text))
				}
				for _, child := range node.Get("children").Array() {
					check(child)
				}
			}
			check(top)
		})
	}
}

func readReply(t *testing.T, path string) string {
	t.Helper()
	if filepath.Ext(path) != ".gz" {
		return testbed.ReadFile(t, path)
	}
	f, err := os.Open(path)
	testbed.Must(t, err)
	defer f.Close()
	unpacked, err := gzip.NewReader(f)
	testbed.Must(t, err)
	reply, err := io.ReadAll(unpacked)
	testbed.Must(t, err)
	return string(reply)
}
