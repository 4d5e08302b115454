package trial

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"mcptray/internal/base/wire"
	"mcptray/internal/relay/launcher"
)

const scriptVariable = "TRIAL_TEST_SCRIPT"

// TestMain lets the test binary play a server. It copies each line that it gets to stderr, and answers each request
// with the next line of its script, in which ID is the request's id and ⏎ a line break. It exits at the script's end.
func TestMain(m *testing.M) {
	script, isServer := os.LookupEnv(scriptVariable)
	if !isServer {
		os.Exit(m.Run())
	}
	answers := strings.Split(script, "\n")
	for f := range wire.Frames(os.Stdin, wire.MaxLine) {
		fmt.Fprintln(os.Stderr, f.Raw)
		if !f.IsRequest() {
			continue
		}
		if len(answers) == 0 {
			os.Exit(3)
		}
		answer := strings.NewReplacer("ID", `"jsonrpc":"2.0","id":`+f.ID.Raw, "⏎", "\n").Replace(answers[0])
		fmt.Println(answer) //nolint:forbidigo // This is the protocol.
		answers = answers[1:]
	}
}

const (
	hasTools    = `{ID,"result":{"capabilities":{"tools":{}}}}`
	refusal     = `{ID,"error":{"code":-32601,"message":"no"}}`
	probeSecret = "correct-horse-" + "battery"
)

func playing(script ...string) launcher.Command {
	env := []string{scriptVariable + "=" + strings.Join(script, "\n")}
	return launcher.Command{Path: os.Args[0], Env: env, Secrets: []string{probeSecret}, BuiltIn: true}
}

func TestAProbeSeesWhatAServerReallyDoes(t *testing.T) {
	for name, c := range map[string]struct {
		script                     []string
		listed                     bool
		tools, exit, stderr, noise string
	}{
		"raw tools on two pages": {
			script: []string{
				hasTools,
				`{ID,"result":{"tools":[{"name": "a.b","inputSchema":[]}],"nextCursor":"2"}}`,
				`{ID,"result":{"tools":[{}]}}`,
			},
			listed: true, tools: `{"name": "a.b","inputSchema":[]} {}`, stderr: `"params":{"cursor":"2"}`,
		},
		"no tools": {script: []string{`{ID,"result":{}}`}, listed: true, stderr: `"protocolVersion":"2025-11-25"`},
		"no handshake": {
			script: []string{refusal, `{ID,"result":{"supportedVersions":["2026-07-28"]}}`, `{ID,"result":{"tools":[{}]}}`},
			listed: true, tools: "{}", stderr: `protocolVersion":"2026-07-28"`,
		},
		"a refused handshake": {script: []string{refusal, refusal, `{ID,"result":{"tools":[{}]}}`}},
		"an error in its log": {
			script: []string{
				`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"error","data":"No luck"}}⏎{ID,"result":{}}`,
			},
			listed: true, stderr: "Error: No luck",
		},
		"noise, and a request of its own": {
			script: []string{
				"Using " + probeSecret + `⏎{"jsonrpc":"2.0","id":9,"method":"roots/list"}⏎` + hasTools,
				`{ID,"result":{"tools":[]}}`,
			},
			listed: true, noise: "Using ", stderr: `"id":9,"error":{"code":-32601`,
		},
		"a refusal": {script: []string{hasTools, `{ID,"error":{"code":1,"message":"No key."}}`}, stderr: "No key."},
		"an exit":   {script: []string{hasTools}, exit: "exit status 3", stderr: wire.NoticeInitialized},
	} {
		t.Run(name, func(t *testing.T) {
			var p Probe
			if err := p.Run(t.Context(), playing(c.script...)); err != nil {
				t.Fatal(err)
			}
			if tools := fmt.Sprintf("%s", p.Tools); p.Listed != c.listed || tools != "["+c.tools+"]" || p.Exit != c.exit {
				t.Errorf("listed: %v, with the tools %s and the exit %q", p.Listed, tools, p.Exit)
			}
			stderr, noise := p.Output()
			if !strings.Contains(stderr, c.stderr) {
				t.Errorf("stderr lacks %s:\n%s", c.stderr, stderr)
			}
			if !strings.HasPrefix(noise, c.noise) || (noise == "") != (c.noise == "") || strings.Contains(noise, probeSecret) {
				t.Errorf("the noise is %q", noise)
			}
		})
	}
}

func TestAProbeGivesUpOnASilentServerWithItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	var p Probe
	if err := p.Run(ctx, playing("", "")); err != nil || p.Listed || p.Exit != "" {
		t.Errorf("listed: %v, with the exit %q and the error %v", p.Listed, p.Exit, err)
	}
}
