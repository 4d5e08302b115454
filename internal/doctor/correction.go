package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/store"
)

// correction is the remedy for one wrong text in how a server starts.
func (p patient) correction() *Remedy {
	wrong, q := p.wrongText()
	if wrong == "" || p.isBuiltIn() {
		return nil
	}
	q.Answered = func(answer string) *Remedy {
		answer = snippet.Typed(strings.TrimSpace(answer))
		r := p.replacing(wrong, answer)
		r.undo = p.replacing(answer, wrong)
		return r
	}
	change := text.T("%s is given your answer in the place of %s", p.title, wrong)
	return &Remedy{Label: text.T("Correct it"), Change: change, Question: &q}
}

// wrongText finds the text that the problem is about, and how to ask for the right one.
func (p patient) wrongText() (string, Question) {
	command := p.command()
	switch code := p.problem.Code; {
	case code == health.PlaceholderLeft:
		sample, _ := p.placeholder()
		return sample, Question{Label: text.T("Your own value"), Folder: snippet.Blank{Sample: sample}.IsPath()}
	case code == health.FolderWrong:
		return missingPath(p.subject, ""), Question{Label: text.T("Where it is now"), Folder: true}
	case code == health.PackageMissing:
		wanted, _, _ := programs.PackageIn(command)
		return strings.TrimSuffix(wanted.Name+"@"+wanted.Version, "@"), Question{Label: text.T("The package's name")}
	case p.problem.Link == "" && len(command) > 0: // a runtime has a page to get it from
		return command[0], Question{Label: text.T("The program's full path")}
	}
	return "", Question{}
}

func (p patient) replacing(was, now string) *Remedy {
	if p.isOurs() {
		return &Remedy{run: func(ctx context.Context) error { return p.CorrectArgument(ctx, p.server.Name, was, now) }}
	}
	r := &Remedy{actions: p.onEntry(store.Correct)}
	r.actions[0].Was, r.actions[0].With = was, now
	return r
}

// missingPath returns a server's first argument that is a full path to nothing. If there is output, that
// must name it.
func missingPath(s subject, output string) string {
	command := s.command()
	for _, word := range command[min(1, len(command)):] {
		if _, value, joined := strings.Cut(word, "="); joined && strings.HasPrefix(word, "-") {
			word = value
		}
		isPath := filepath.IsAbs(word) && !strings.Contains(word, "{")
		isNamed := output == "" || strings.Contains(output, word)
		if _, err := os.Stat(word); isPath && isNamed && errors.Is(err, fs.ErrNotExist) {
			return word
		}
	}
	return ""
}
