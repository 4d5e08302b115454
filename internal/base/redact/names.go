package redact

import "strings"

const secretName = `(?:token|secret|pass(?:w(?:or)?d|_?phrase)|api[_-]?key|access[_-]?key|private[_-]?key|cookie)`

// secretHints are the hints of a shape that has secretName in it.
var secretHints = []string{"token", "secret", "pass", "key", "cookie"}

var (
	secretVariable = lazy(`(?i)(?:` + secretName + `|secret[_-]key|[_-]pat)$`)
	secretWord     = lazy(`(?i)(?:^|[^a-z])(?:key|pass|passcode|pw|pwd|pin|otp|salt|mnemonic|auth|authorization|` +
		`credentials?|session|webhook)s?(?:$|[^a-z])|token|secret|passw(?:or)?d|passphrase|apikey|cookie`)
	aboutSecret = lazy(`(?i)(?:file|path|dir|url|uri|id|mode|type|method|name|tokens|timeout|enabled?)$`)
	wordStart   = lazy(`([a-z\d])([A-Z])`)
)

// NamesSecret reports whether a variable or flag of this name holds a secret. API_TOKEN does;
// TOKEN_FILE and MAX_TOKENS do not.
func NamesSecret(name string) bool { return secretVariable().MatchString(name) }

// MentionsSecret reports whether text has a word such as "key" or "password" in it.
func MentionsSecret(text string) bool { return secretWord().MatchString(inWords(text)) }

// SuggestsSecret is a wider NamesSecret: SERVICE_KEY and X-Auth count too, though AUTH_MODE does not.
func SuggestsSecret(name string) bool {
	if name == "" {
		return false
	}
	return NamesSecret(name) || MentionsSecret(name) && !NamesDetail(name)
}

// NamesDetail reports whether a name is that of a place, a kind or an id, whatever other words it has.
func NamesDetail(name string) bool { return aboutSecret().MatchString(name) }

// inWords writes a name in lower case with underscores: --logLevel as log_level.
func inWords(name string) string {
	name = wordStart().ReplaceAllString(strings.TrimLeft(name, "-"), "${1}_$2")
	return strings.ToLower(separators.Replace(name))
}

var separators = strings.NewReplacer("-", "_", ".", "_", " ", "_")

// settingWords end the names of settings whose values are no secret.
const settingWords = `account agent algorithm arch args base branch browser bucket cache catalog category caps
	channel charset class client cluster collection command commands config context country currency cwd database dataset db debug
	description dialect dir directory display domain driver editor email encoding endpoint engine env environment exclude features
	file filter folder format group groups home host hostname hosts id ids include index instance lang language level
	locale location log logger login method mode model name namespace network options org organization origin origins
	output owner path paths platform port prefix profile project projects protocol provider proxy region repo repository
	role root schema scope scopes server service shell site size source space stage store strategy subdomain table
	tables tag tags target team tenant theme timeout timezone tools toolsets transport type tz uri url user username
	vault version warehouse workspace zone accept lc_all pythonioencoding pghost pguser pgdatabase sslmode loglevel`

// namesSetting reports whether a name is that of an ordinary setting, such as a region or a log level.
func namesSetting(name string) bool {
	words := inWords(name)
	last := words[strings.LastIndexByte(words, '_')+1:]
	return isListed(settingWords, last) || isListed(settingWords, words)
}

// isListed reports whether word is among those in list.
func isListed(list, word string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}
