package doctor

import (
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/manager"
	"mcptray/internal/state/store"
	"mcptray/internal/status"
)

// reportLines is how much of each server's log a report has.
const reportLines = 30

// Report is text to give to someone who helps. It has no token, no name of the user's, and nothing that a
// server wrote on stdout, which may be a document.
func Report(m *manager.Manager, findings []Finding) (string, error) {
	state, err := m.Status.State()
	lines := []string{text.T("MCP Tray %s on %s/%s", m.Host.Version, runtime.GOOS, runtime.GOARCH)}
	for _, app := range state.Apps {
		if app.Found {
			lines = append(lines, text.T("%s: %s", app.Name, text.Count(len(app.Entries), "1 server", "%d servers")))
		}
	}
	if len(findings) == 0 {
		lines = append(lines, "", text.T("No findings."))
	}
	for _, f := range findings {
		lines = append(append(lines, ""), f.reported()...)
	}
	for _, server := range state.Servers {
		lines = append(lines, "", text.T("%s: %s", server.Name, server.StatusText()))
		if server.Package != nil {
			lines = append(lines, server.Package.Name+" "+server.Package.Version)
		}
		for _, line := range m.Status.Logs(server.Name, reportLines) {
			if line.Source != store.Stdout {
				lines = append(lines, status.FormatLogLine(line))
			}
		}
	}
	return anonymous(redact.MaskShapes(strings.Join(lines, "\n"))), err
}

// ReportOn is a Report of one finding, to paste into a chat or on the issue page of the server's maker.
func ReportOn(m *manager.Manager, f Finding) string {
	lines := []string{
		text.T("An MCP server does not work for me. What is the cause, and what should I do?"), "",
		text.T("MCP Tray %s on %s/%s", m.Host.Version, runtime.GOOS, runtime.GOARCH),
	}
	return anonymous(redact.MaskShapes(strings.Join(append(lines, f.reported()...), "\n")))
}

// reported has no Quote, which may be from stdout. Any from stderr is in the Details.
func (f Finding) reported() []string {
	lines := []string{"[" + string(f.Code) + "] " + f.Headline(), f.Stops, f.requested(), f.Changed, f.Tried}
	if f.starts != "" {
		lines = append(lines, text.T("It is started as: %s", f.starts))
	}
	if f.Details != "" {
		lines = append(lines, "```", f.Details, "```")
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func anonymous(report string) string {
	home, _ := os.UserHomeDir()
	report = strings.NewReplacer(home, "~", strings.ReplaceAll(home, `\`, `\\`), "~").Replace(report)
	names := []string{filepath.Base(home), os.Getenv("USER"), os.Getenv("USERNAME")}
	if current, err := user.Current(); err == nil {
		names = append(names, current.Name)
	}
	for _, name := range names {
		if name != "" {
			asWord := regexp.MustCompile(`(?i)(^|[^\pL\d])` + regexp.QuoteMeta(name) + `($|[^\pL\d])`)
			report = asWord.ReplaceAllString(report, "${1}[user]${2}")
		}
	}
	return report
}
