package sheet

import (
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
)

// A Question asks what something in a sheet means, such as a status. Its setting has a SUBJECT=MEANING for each.
type Question struct {
	Key      string
	Meanings []definition.Option
}

func (q Question) values() []string {
	var values []string
	for _, m := range q.Meanings {
		values = append(values, m.Value)
	}
	return values
}

func splitAnswer(answer string) (subject, meaning string) {
	at := strings.LastIndex(answer, "=")
	if at < 0 {
		return answer, ""
	}
	return strings.TrimSpace(answer[:at]), strings.ToLower(strings.TrimSpace(answer[at+1:]))
}

func (q Question) clean(answer string) (string, error) {
	subject, meaning := splitAnswer(answer)
	if subject == "" || !slices.Contains(q.values(), meaning) {
		return "", health.Invalid(text.T("%q does not say what something means.", answer),
			text.T("Write it as the sheet does, then an equals sign and one of: %s.", strings.Join(q.values(), ", ")))
	}
	return subject + "=" + meaning, nil
}

// Answer gives what the user last said that the subject means, or "".
func (t *Table) Answer(q Question, subject string) string {
	for _, answer := range slices.Backward(t.answers(q.Key)) {
		about, meaning := splitAnswer(answer)
		if Fold(about) == Fold(subject) {
			return meaning
		}
	}
	return ""
}

// Answered is Answer, and lets the user change in the preview what they have said.
func (t *Table) Answered(q Question, subject string) string {
	meaning := t.Answer(q, subject)
	if meaning != "" {
		t.Offer(q, subject, "")
	}
	return meaning
}

// Offer lets the user say in the preview what the subject means, from some of the meanings or else all.
func (t *Table) Offer(q Question, subject, sample string, meanings ...string) {
	pick := definition.Pick{Key: t.schema.setting(q.Key), Label: text.T("“%s”", brief(subject, 40)), Sample: sample}
	given := t.Answer(q, subject)
	for _, m := range q.Meanings {
		answer := definition.Answer{Value: subject + "=" + m.Value, Label: m.Label.String()}
		if m.Value == given {
			pick.Chosen = answer.Value
		}
		if m.Value == given || meanings == nil || slices.Contains(meanings, m.Value) {
			pick.Answers = append(pick.Answers, answer)
		}
	}
	t.picks = append(t.picks, pick)
}

// Ask is Offer for what must be answered before the sheet can be used.
func (t *Table) Ask(q Question, c *Column, message string, meanings ...string) {
	t.Offer(q, c.Subject(), c.sample(), meanings...)
	t.doubt(q.Key, message)
}

// AskForColumn has the user choose a field's column before the sheet can be used.
func (t *Table) AskForColumn(key Key, message string) {
	t.Column(key).open = true
	t.doubt(string(key), message)
}

func (t *Table) answers(key string) []string { return t.settings[t.schema.setting(key)] }

func (t *Table) given(key string) string { return t.settings.Get(t.schema.setting(key)) }

// offer lets the user choose a setting's value in the preview, from the answers and its own choices.
func (t *Table) offer(s definition.Setting, chosen, sample string, answers ...definition.Answer) {
	for _, choice := range s.Choices {
		answers = append(answers, definition.Answer{Value: choice.Value, Label: choice.Label.String()})
	}
	t.picks = append(t.picks, definition.Pick{
		Key: t.schema.setting(s.Key), Label: s.Label.String(), Answers: answers, Chosen: chosen, Sample: sample,
	})
}

// A doubt keeps a sheet from being used until the named setting is right.
type doubt struct{ setting, message string }

func (t *Table) doubt(key, message string) {
	t.doubts = append(t.doubts, doubt{t.schema.setting(key), message})
}

// undecided is for a doubt that stops the reading.
func (t *Table) undecided(key, message string) error {
	t.doubt(key, message)
	return t.Doubts()
}

// Doubts gives all that the user has to settle as one problem, or nil.
func (t *Table) Doubts() error { return AllDoubts([]*Table{t}) }

// AllDoubts is Doubts for several files. Answers are remembered by header, so it leaves out those that repeat an
// earlier file's header and doubts.
func AllDoubts(tables []*Table) error {
	var messages, settings []string
	asked := map[[2]string]bool{}
	for _, t := range tables {
		var own []string
		for _, d := range t.doubts {
			question := [2]string{t.signature(), d.setting}
			if !asked[question] && d.message != "" {
				own = append(own, d.message)
			}
			if !slices.Contains(settings, d.setting) {
				settings = append(settings, d.setting)
			}
		}
		for _, d := range t.doubts {
			asked[[2]string{t.signature(), d.setting}] = true
		}
		if own != nil {
			messages = append(messages, InFile(t.File, strings.Join(own, " ")))
		}
	}
	if settings == nil {
		return nil
	}
	return &health.Problem{
		Code:    health.BadInput,
		Setting: settings[0],
		Message: strings.Join(messages, " "),
		Next:    text.T("Choose in MCP Tray, under “Check the columns”, or with the setting %s.", text.List(settings)),
	}
}

func (t *Table) signature() string { return strings.Join(t.header.cells, "\n") }
