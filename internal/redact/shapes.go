package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A shape is a way that secrets look. Its pattern's last group is the secret.
type shape struct {
	// hints are lower-case texts, one of which every match holds. They spare most lines the
	// pattern, and most processes its compilation.
	hints   []string
	pattern func() *regexp.Regexp
}

func newShape(pattern string, hints ...string) shape {
	return shape{hints, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

// tokenPrefixes start the tokens of well-known services.
var tokenPrefixes = []string{
	"figd_", "figu_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "ntn_", "secret_",
	"sk-", "sk_live_", "sk_test_", "rk_live_", "xoxb-", "xoxp-", "xapp-", "tvly-", "npm_", "lin_api_", "ctx7sk-",
}

const secretName = `(?:token|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key|cookie)`

var shapes = []shape{
	newShape(`\b((?:`+strings.Join(tokenPrefixes, "|")+`)[\w-]*[A-Za-z0-9]{12}[\w-]*)`, tokenPrefixes...),
	newShape(`\b(AKIA[A-Z0-9]{16}|AIza[\w-]{35}|ATATT[\w=-]{20,})`, "akia", "aiza", "atatt"),
	newShape(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`, "eyj"),
	newShape(`(?i)(?:\bbearer|authorization["']?\s*[:=]\s*["']?(?:basic|token))\s+([\w.~+/=-]{16,})`, "bearer", "authorization"),
	newShape(`://[^\s/:@]*:([^\s/@]+)@`, "@"),
	newShape(`(?i)`+secretName+`(?:\\?["']?\s*[:=]\s*\\?["']|=)([^\s"'\\&,;\[$][^\s"'\\&,;]{7,})`, "token", "secret", "passw", "key", "cookie"),
	// After a bare colon, prose is as likely as a secret, so the value must hold a digit.
	newShape(`(?i)`+secretName+`:\s*([\w.~+/=-]{7,}\d[\w.~+/=-]*|[\w.~+/=-]*\d[\w.~+/=-]{7,})`, "token", "secret", "passw", "key", "cookie"),
}

// Spans returns where each thing in s that is shaped like a token starts and ends, in order. They may overlap.
func Spans(s string) (spans [][2]int) {
	lower := strings.ToLower(s)
	for _, shape := range shapes {
		if slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			for _, match := range shape.pattern().FindAllStringSubmatchIndex(s, -1) {
				spans = append(spans, [2]int(match[len(match)-2:]))
			}
		}
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], b[1]-a[1]) })
	return spans
}

// MaskShapes masks whatever in s is shaped like a token.
func MaskShapes(s string) string {
	var out strings.Builder
	done := 0
	for _, span := range Spans(s) {
		if span[0] >= done {
			out.WriteString(s[done:span[0]] + Mask)
		}
		done = max(done, span[1])
	}
	return out.String() + s[done:]
}

// HoldsSecret reports whether s holds something shaped like a token.
func HoldsSecret(s string) bool { return MaskShapes(s) != s }

var secretVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:` + secretName + `|secret[_-]key|[_-]pat)$`)
})

// NamesSecret reports whether a variable or flag of this name holds a secret. API_TOKEN does;
// TOKEN_FILE and MAX_TOKENS do not.
func NamesSecret(name string) bool { return secretVariable().MatchString(name) }
