package snippet

import (
	"strings"

	"mcptray/internal/base/redact"
	"mcptray/internal/state/definition"
)

// Expressions for samples that have nothing to mark them, and so could be someone's real values.
const (
	// examples are such as my-project and example_token.
	examples = `(?i)^(?:(?:my|example|sample|dummy|fake)[._-]?(?:` + nouns + `)|dbname|hostname|username|placeholder|todo)$`
	// exampleSecrets count only where a secret belongs.
	exampleSecrets = examples + `|^(?:` + nouns + `|pwd|(?:[a-z]{2,5}[_-])?(?:abc123|123456(?:7890?)?(?:abcdef)?))$`
	// exampleHosts are the domains that instructions use.
	exampleHosts = `(?i)(?:^|\.)(?:(?:example|company|domain)\.(?:com|org|net)$|(?:example|my-?(?:company|org|domain|site))\.)`

	// connections are a database's addresses. The groups are the user, password, host, port and database.
	connections = `^[a-z][\w+:]*://(?:([^:@/]+)(?::([^@/]*))?@)?([^:@/?]+)(?::(\w+))?(?:/([^/?]*))?(?:\?\S*)?$`
	// sites are web addresses with no query. The groups are the scheme, the host with its port, and the path.
	sites = `^(https?://)([^/?#@]+)([^?#]*)$`
)

// example recognises a value that is a sample as a whole, though only a part of it says so. A person has such a
// value in one piece, and so is asked for it in one.
func (t *templater) example(at definition.Place, name, value string) (_ Blank, ok bool) {
	if !t.isPasted() || at == definition.InProgram || matches(holes, value) || isFile(value) {
		return Blank{}, false
	}
	if site := pattern(sites).FindStringSubmatch(value); site != nil {
		return exampleSite(site, name != "")
	}
	if connection := pattern(connections).FindStringSubmatch(value); connection != nil && !strings.HasPrefix(value, "http") {
		return exampleConnection(connection)
	}
	blank := Blank{Secret: t.namesSecret(name), Sample: value, MayBeReal: !IsPlaceholder(value)}
	if mail := pattern(mailAddresses).FindStringSubmatch(value); mail != nil {
		return blank, !blank.MayBeReal || matches(exampleHosts, mail[2])
	}
	if matches(requests, value) {
		blank.Secret = blank.Secret || redact.MentionsSecret(value)
		return blank, true
	}
	repeatsName := isNoun(value) && strings.HasSuffix(asVariable(name), asVariable(value)) // as in DB_USER=user
	isHost := isAll(`[\w.-]+\.(?:com|org|net)`, value) && matches(exampleHosts, value)
	isSetting := name != "" && name != "-y" // after which comes a package's name
	return blank, isSetting && (matches(examples, value) || repeatsName || isHost)
}

func isNoun(word string) bool { return matches(`(?i)^(?:`+nouns+`|port)$`, word) }

// exampleSite is for an address whose host is a sample, and nothing else is. Only a setting's is guessed at.
func exampleSite(site []string, isSetting bool) (Blank, bool) {
	whole, host, path := site[0], site[2], site[3]
	if matches(placeholders, path) || redact.HoldsSecret(whole) || !redact.Harmless("", "/"+path) {
		return Blank{}, false
	}
	marked := len(pattern(placeholders).FindAllString(host, 2))
	isGuess := marked == 0 && isSetting && matches(exampleHosts, host)
	return Blank{Sample: whole, MayBeReal: isGuess}, marked == 1 || isGuess
}

// exampleConnection is for such as postgresql://username:password@localhost/dbname. One that has only a sample for
// its password is asked for that alone, and one with a real password is no sample.
func exampleConnection(connection []string) (Blank, bool) {
	whole, user, password := connection[0], connection[1], connection[2]
	host, port, database := connection[3], connection[4], connection[5]
	isExample := func(word string) bool { return isNoun(word) || matches(examples, word) }
	if password != "" && !matches(exampleSecrets, password) && !IsPlaceholder(password) {
		return Blank{}, false
	}
	if _, query, _ := strings.Cut(whole, "?"); !redact.Harmless("", query) {
		return Blank{}, false
	}
	hasExampleHost := host == "host" || matches(examples, host) || matches(exampleHosts, host)
	hasExample := hasExampleHost || isExample(user) || isExample(port) || isExample(database)
	return Blank{Secret: password != "", Sample: whole, MayBeReal: true}, hasExample
}
