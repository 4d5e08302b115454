package manager

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"mcptray/clientconfig"
	"mcptray/internal/health"
	"mcptray/internal/redact"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

// A Repair is what would mend an app's file, for the user to agree to.
type Repair struct {
	Action
	Faults []string
	Diff   []string // lines that start with -, +, a space or @@, with secrets masked
}

// Beyond these, nobody would read a diff.
const (
	maxDiffLines = 400
	maxDiffWidth = 300
)

// Repair works out the repair of an app's file, and changes nothing.
func (m *Manager) Repair(app App) (Repair, error) {
	content, err := app.config.Read()
	if err != nil {
		return Repair{}, err
	}
	review := m.system.Review(app.config.Client, content)
	if review.After == nil && review.Broken {
		return Repair{}, app.config.Problem(&review.Faults[0])
	} else if review.After == nil {
		return Repair{}, health.Invalid(text.T("%s's settings file has nothing that MCP Tray can repair.", app.Name), text.T("Nothing was changed."))
	}
	r := Repair{Action: Action{Verb: store.Repair, Client: app.ID, Name: digest(string(content))}}
	for _, fault := range review.Faults {
		if fault.Repairable {
			r.Faults = append(r.Faults, text.Sentence(fault.Error()))
		}
	}
	var secrets []string
	for entry := range maps.Values(review.Entries) {
		secrets = append(secrets, examineEntry(app.config.Client, entry).secretTexts("")...)
	}
	before := strings.TrimPrefix(string(review.Before), "\uFEFF")
	diff, err := udiff.ToUnified("", "", before, udiff.Lines(before, strings.TrimPrefix(string(review.After), "\uFEFF")), 1)
	lines := strings.Split(maskConfig(diff, secrets), "\n")
	for _, line := range lines[min(2, len(lines)):min(len(lines), maxDiffLines)] {
		if shown := []rune(strings.TrimRight(line, "\r")); len(shown) > maxDiffWidth {
			r.Diff = append(r.Diff, string(shown[:maxDiffWidth])+"…")
		} else if len(shown) > 0 && shown[0] != '\\' {
			r.Diff = append(r.Diff, string(shown))
		}
	}
	if len(lines) > maxDiffLines {
		r.Diff = append(r.Diff, "…")
	}
	return r, err
}

// maskConfig hides the known secrets, and also whatever follows a secret's name, since the text may have
// one in a comment, or between the wrong quotes.
func maskConfig(config string, secrets []string) string {
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return secret == "" })
	named := regexp.MustCompile(`(?i)((?:token|secret|passw(?:or)?d|key|cookie|authorization|bearer)(?:["'“”]?\s*[:：=,，]\s*[-+/\s]*["'“”]?| )(?:bearer |basic )?)[^\s"'“”,，&{\[][^"'“”\n&]*`)
	return named.ReplaceAllString(redact.NewMasker(secrets...).Apply(config), "${1}"+redact.Mask)
}

func (j *job) repair(ctx context.Context) error {
	var after []byte
	backup, err := j.app.config.Rewrite(ctx, func(before []byte) ([]byte, error) {
		if digest(string(before)) != j.Name {
			return nil, j.changedSince(text.T("the settings file"))
		}
		after = j.system.Review(j.app.config.Client, before).After
		return after, j.requireQuit(ctx)
	})
	if err == nil && after != nil {
		j.record(store.Change{Before: filepath.Base(backup), After: j.settingsDigest(after)})
	}
	return err
}

// settingsDigest is the same for a file before a server was connected and after that was undone.
func (j *job) settingsDigest(content []byte) string {
	return digest(j.app.config.Client.WithoutEmptyServers(content))
}

// unrepair puts the faults back, which makes sense only if nothing else has changed.
func (j *job) unrepair(ctx context.Context, change store.Change) error {
	_, err := j.app.config.Rewrite(ctx, func(now []byte) ([]byte, error) {
		backup, err := os.ReadFile(filepath.Join(j.app.Backups, filepath.Base(change.Before)))
		if err != nil || j.settingsDigest(now) != change.After {
			return nil, j.changedSince(text.T("the settings file"))
		}
		backup = clientconfig.Rewritten(backup, func(sealed string) (whole string) {
			whole, err = j.vault.unseal(ctx, sealed)
			return whole
		})
		if err != nil {
			return nil, err
		}
		return backup, j.requireQuit(ctx)
	})
	return err
}
