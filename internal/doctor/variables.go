package doctor

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// variableProblem compares what a patient's failure says with the variables in its entry. It gives nil if that shows
// nothing more.
func (p *patient) variableProblem(read *health.Problem) *health.Problem {
	isOfOurStart := (p.failed() || p.requested != "") && !p.isInDocker() && !slices.Contains(interpreters, p.program())
	if read.Code == health.TokenMissing && isOfOurStart && valueIn(p.started, read.Setting) != "" {
		return p.besideGiven(read.Setting)
	}
	if read.Code == health.TokenMissing || read.Code == health.SettingAbsent {
		return p.misnamed([]string{read.Setting}, p.output)
	}
	isUnnamed := read.Code == health.Unknown || read.Code == health.ValueWrong && read.Setting == ""
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		if value := p.invocation.Env[name]; isUnnamed && value != "" && cites(health.Quote(p.output), value) {
			return health.About(health.ValueWrong, p.title, name)
		}
	}
	return nil
}

// besideGiven is for a patient that asks for a variable that it has. It lacks another that it names in the same line,
// or else cannot use the value.
func (p *patient) besideGiven(given string) *health.Problem {
	for _, name := range variableName().FindAllString(health.QuoteOn(health.TokenMissing, p.output), -1) {
		if valueIn(p.started, name) == "" {
			return cmp.Or(p.misnamed([]string{name}, p.output), health.About(health.TokenMissing, p.title, name))
		}
	}
	return health.About(health.ValueWrong, p.title, given)
}

// misnamed finds a wanted variable that a patient's entry has under a similar name. known is the server's own words,
// and a name in those is no slip.
func (p *patient) misnamed(wanted []string, known string) *health.Problem {
	for _, right := range wanted {
		for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
			isKnown := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).MatchString(known)
			if right != "" && p.invocation.Env[right] == "" && isNearName(name, right) && !isKnown {
				problem := health.Explain(health.VariableMisnamed, p.title)
				problem.Message = text.T("%s needs the variable %s, and its set-up has %s.", p.title, right, name)
				return problem
			}
		}
	}
	return nil
}

// addressCauses are what comes of an address that is read wrongly.
var addressCauses = []health.Code{
	health.Unknown, health.ValueWrong, health.HostUnknown, health.Offline, health.ServiceClosed, health.PasswordRefused,
}

// passwordProblem finds an address with a password that has one of an address's own signs.
func (p *patient) passwordProblem(read *health.Problem) *health.Problem {
	unescaped := regexp.MustCompile(`://[^:/@\s]+:(?:\d*[^\d/@\s]\S*)?[@#/?]\S*@[\w.-]+`)
	given := slices.Concat(p.started.Args, slices.Collect(maps.Values(p.invocation.Env)))
	if slices.Contains(addressCauses, read.Code) && slices.ContainsFunc(given, unescaped.MatchString) {
		return health.Explain(health.PasswordUnescaped, p.title)
	}
	return nil
}

// cites reports whether a line has a value in quotes, or after a colon at its end.
func cites(line, value string) bool {
	return strings.Contains(line, `"`+value+`"`) || strings.Contains(line, "'"+value+"'") || strings.HasSuffix(line, ": "+value)
}

// isNearName reports whether a variable's name could be a slip for another, as in capitals, or KEY for TOKEN.
func isNearName(name, wanted string) bool {
	plain := strings.NewReplacer("_", "", "-", "", "PERSONAL", "", "ACCESS", "", "API", "", "KEY", "TOKEN", "BASE", "")
	distance := levenshtein.ComputeDistance(plain.Replace(strings.ToUpper(name)), plain.Replace(strings.ToUpper(wanted)))
	return name != wanted && distance <= 1
}

// addressFormProblem finds an address with no scheme, or a host with one, in a patient that has failed on such a thing.
func (p *patient) addressFormProblem(read *health.Problem) *health.Problem {
	said := health.Quote(p.output)
	lacksScheme := regexp.MustCompile(`(?i)invalid.URL|scheme|protocol|parse URL|absolute URL`).MatchString(said)
	lacksHost := slices.Contains([]health.Code{health.HostUnknown, health.Offline, health.ProxyIgnored}, read.Code)
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		value := p.invocation.Env[name]
		scheme, _, hasScheme := strings.Cut(value, "://")
		isAddress := regexp.MustCompile(`(?:URL|URI|ENDPOINT|HOST)$`).MatchString(name)
		isTakenForHost := regexp.MustCompile(`(?:ENOTFOUND|EAI_AGAIN|lookup|host=|name) ?['"]?` + regexp.QuoteMeta(scheme) + `\b`)
		switch {
		case isAddress && lacksScheme && !hasScheme && strings.ContainsAny(value, ".:") && !strings.Contains(value, "${"),
			lacksHost && hasScheme && isTakenForHost.MatchString(said):
			return health.About(health.AddressForm, p.title, name)
		}
	}
	isBareAddress := regexp.MustCompile(`^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?/`).MatchString
	if lacksScheme && slices.ContainsFunc(p.ownArguments(), isBareAddress) {
		return health.Explain(health.AddressForm, p.title)
	}
	return nil
}

// brokenJSON finds a variable that is meant to hold JSON and does not, as when its inner quotes have been lost.
func (p *patient) brokenJSON(read *health.Problem) *health.Problem {
	if !slices.Contains(lackingCauses, read.Code) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		value := p.invocation.Env[name]
		isObject := regexp.MustCompile(`^\{\s*['"]?[\w-]+['"]?\s*:.*\}$`).MatchString(value)
		if isObject && p.started.Path != "" && !json.Valid([]byte(value)) { // with no start, it may be its app's reference
			problem := health.About(health.ValueWrong, p.title, name)
			problem.Next = text.T("It is not valid JSON. Each name and text in it needs double quotes, each written as \\\".")
			return problem
		}
	}
	return nil
}
