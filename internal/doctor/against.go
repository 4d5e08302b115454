package doctor

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/programs"
)

// againstEntry holds what a patient's output has shown against how its entry is written, which may be the cause of that.
func (p *patient) againstEntry(read *health.Problem) *health.Problem {
	for _, look := range []func(*health.Problem) *health.Problem{
		p.containerProblem, p.slipProblem, p.pathProblem, p.passwordProblem, p.addressFormProblem, p.fileProblem,
		p.mainCheckProblem, p.brokenJSON, p.unseenHelper, p.variableProblem, p.onlyInTerminal,
	} {
		if found := look(read); found != nil {
			return found.WithDetails(cmp.Or(found.Details, read.Details))
		}
	}
	if word := p.setUpWord(); word != "" && p.failed() && slices.Contains(vagueCauses, read.Code) {
		return health.About(health.SetUpCommand, p.title, word).WithDetails(read.Details)
	}
	if found := p.instructionsProblem(read); found != nil {
		return found.WithDetails(read.Details)
	}
	if read.Code == health.TokenRejected && slices.ContainsFunc(p.secrets(), hasRunOut) {
		return health.Explain(health.TokenRunOut, p.title).WithDetails(read.Details)
	}
	if read.Code == health.TokenRejected && p.hasNoToken() {
		problem := health.Explain(health.LoginNeeded, p.title).WithDetails(read.Details)
		problem.Message = text.T("The service behind %s does not let it in, and its set-up gives it no token.", p.title)
		problem.Next = text.T("Give it one, or renew the sign-in that it relies on. Then restart the AI app.")
		return problem
	}
	if spec := programs.SpecIn(p.unwrapped()); read.Code == health.PackageMissing && spec != "" {
		return health.About(read.Code, p.title, p.masked(spec)).WithDetails(read.Details)
	}
	return p.withFilledIn(read)
}

// hasNoToken reports whether someone else's entry gives its server nothing that could be a token.
func (p *patient) hasNoToken() bool {
	_, onlyAppKnows := p.invocationOf(p.subject)
	given := slices.Concat(p.command(), slices.Collect(maps.Keys(p.invocation.Env)))
	return !p.isOurs() && p.probe.Problem == nil && !onlyAppKnows && len(p.secrets()) == 0 &&
		!slices.ContainsFunc(given, redact.MentionsSecret)
}

// valueCauses may come of a value that is empty or wrong.
var valueCauses = []health.Code{
	health.ValueWrong, health.TokenMissing, health.TokenRejected, health.FolderWrong, health.FileMissing,
	health.ArgumentMissing, health.PasswordRefused,
}

// withFilledIn points to the value that a patient's app fills in, which its entry does not show.
func (p *patient) withFilledIn(read *health.Problem) *health.Problem {
	variables := p.app.Client().Variables()
	if p.isOurs() || variables == nil || p.started.Path != "" || !slices.Contains(valueCauses, read.Code) {
		return read
	}
	// One with a default is left out, since that may be a token.
	reference := regexp.MustCompile(`\$\{\w+(?::\w[\w.-]*)?\}`).FindString(p.raw().Raw)
	if reference != "" {
		read.Next = text.T("%s fills in %s for it, which may be empty or wrong. Check the value that it has there.",
			p.app.Name, reference)
	}
	return read
}

// setUpWord returns the argument that makes an entry's command one to run once in a terminal, or "".
func (p *patient) setUpWord() string {
	words := []string{"install", "init", "setup", "login", "--install", "--help", "--version"}
	for _, word := range p.arguments() {
		if slices.Contains(words, word) {
			return word
		}
	}
	return ""
}
