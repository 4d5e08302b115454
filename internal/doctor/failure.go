package doctor

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/relay/trial"
	"mcptray/internal/setup/programs"
	"mcptray/internal/state/definition"
)

// detailLines is how much of a server's output a finding keeps.
const detailLines = 15

// said is all that a server has written outside the protocol, and any refusal of the handshake.
func said(probe *trial.Probe) string {
	stderr, noise := probe.Output()
	return strings.TrimSpace(probe.Greeting.Failure.Get("message").Str + "\n" + stderr + "\n" + noise)
}

// whyFailed names the cause of a start that gave no tool list. It is nil if the server's port is held by the copy that
// its app runs.
func (c *checkup) whyFailed(ctx context.Context, s subject, command launcher.Command, probe *trial.Probe) *health.Problem {
	output := said(probe)
	evidence := health.Evidence{Title: s.title, Output: output, Proxy: lacksProxy(ctx, s), Misnamed: isMisnamed(s)}
	p := health.Recognise(evidence)
	_, updated := c.changes(s)
	exited, code := probe.Exit != "", cmp.Or(p, &health.Problem{}).Code
	mayBePath := exited && output != "" && (p == nil || code == health.NodeModuleMissing || code == health.FolderWrong)
	switch {
	case code == health.PortInUse && hasCopyInUse(ctx, command):
		return nil
	case code == health.PortInUse && len(orphansOf(ctx, command)) > 0:
		p = health.Explain(health.Orphans, s.title)
	case mayBePath && cutPath(s, output) != "":
		p = health.Explain(health.FolderSplit, s.title)
	case mayBePath && missingPath(s, output) != "":
		p = health.Explain(health.FolderWrong, s.title)
	case mayBePath && relativeScript(s, command.Dir) != "":
		p = health.Explain(health.PathRelative, s.title)
	case p != nil && (code != health.HTTPMode || !exited):
	case updated:
		p = health.Explain(health.UpdateBrokeIt, s.title)
	case !exited && ctx.Err() != nil:
		p = health.Explain(health.StartTimeout, s.title)
	case exited && output == "":
		p = health.Explain(health.SilentExit, s.title)
	default:
		p = health.Explain(health.Unknown, s.title)
	}
	stderr, _ := probe.Output()
	return p.WithDetails(strings.TrimSpace(probe.Exit + "\n" + lastLines(stderr)))
}

// lastLines has the line that matters in front, if a long trace has pushed that out.
func lastLines(output string) string {
	lines := strings.Split(output, "\n")
	last := strings.Join(lines[max(0, len(lines)-detailLines):], "\n")
	if quote := health.Quote(output); len(lines) > detailLines && !strings.Contains(last, quote) {
		return quote + "\n…\n" + last
	}
	return last
}

// unexplained are the findings that name no cause, and so quote the server.
var unexplained = []health.Code{health.Unknown, health.SilentExit, health.AppSawStop, health.StartTimeout}

// quote adds to a finding that names no cause the line of some output that matters, and whose fault that most
// likely is.
func (f *Finding) quote(output string) {
	if !slices.Contains(unexplained, f.Code) {
		return
	}
	f.Quote = health.Quote(output)
	switch {
	case f.Code == health.StartTimeout:
		return
	case f.Code == health.AppSawStop && f.Quote == "":
		f.Blame = health.BlameApp
	default:
		f.Blame = health.BlameFor(f.Quote)
	}
	f.Next = f.Blame.Sentence()
}

// isMisnamed reports whether npx or uvx is given something that is neither a package's name, a file nor an address.
func isMisnamed(s subject) bool {
	command := s.unwrapped()
	spec := programs.SpecIn(command)
	_, _, isNPM := programs.PackageIn([]string{"npx", spec})
	_, _, isPyPI := programs.PythonPackageIn([]string{"uvx", spec})
	isName := isNPM || isPyPI && !strings.Contains(spec, " ")
	isPlace := filepath.IsAbs(spec) || regexp.MustCompile(`^[.~]|:|\.(?:tgz|whl)$`).MatchString(spec)
	return spec != "" && !isName && !isPlace
}

// cutPath returns an argument that is a real path with a space, if some output names only its first part.
func cutPath(s subject, output string) string {
	for _, word := range s.arguments() {
		if !filepath.IsAbs(word) || !definition.Exists(word) {
			continue
		}
		for at, letter := range word {
			if letter == ' ' && regexp.MustCompile(`(?m)`+regexp.QuoteMeta(word[:at])+`(?:['":]|$)`).MatchString(output) {
				return word
			}
		}
	}
	return ""
}

var scriptEndings = []string{".js", ".mjs", ".cjs", ".ts", ".py", ".jar"}

func isScript(word string) bool { return slices.Contains(scriptEndings, filepath.Ext(word)) }

// relativeScript returns an argument that names a script by a relative path, which leads nowhere from dir.
func relativeScript(s subject, dir string) string {
	if slices.Contains(s.command(), "--directory") { // uv starts elsewhere
		return ""
	}
	for _, word := range s.arguments() {
		isRelative := isScript(word) && !filepath.IsAbs(word) && word != programs.SpecIn(s.unwrapped())
		if isRelative && !strings.Contains(word, ":") && !definition.Exists(filepath.Join(dir, word)) {
			return word
		}
	}
	return ""
}

// stoppedInApp is the problem of a server that an app's log shows to have stopped.
func stoppedInApp(s subject, app, log string) *health.Problem {
	if p := health.Recognise(health.Evidence{Title: s.title, Output: log}); p != nil && p.Code != health.HTTPMode {
		if p.Code == health.HelperMissing { // which our own start has found, if there was one
			return health.Explain(health.GUIPath, s.title).WithDetails(p.Details)
		}
		return p
	}
	stop, output := clientconfig.Stop(log)
	p := health.Explain(health.AppSawStop, s.title).WithDetails(lastLines(output + stop))
	p.Message = text.T("%s stopped when %s last ran it.", s.title, app)
	return p
}
