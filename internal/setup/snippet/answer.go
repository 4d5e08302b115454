package snippet

import (
	"cmp"
	"slices"
	"strings"

	"mcptray/internal/base/computer"
)

// Typed returns the value that a person meant for a placeholder. Explorer copies a path with quotes.
func Typed(answer string) string {
	return expanded(pattern(`^"([^"]*)"$`).ReplaceAllString(answer, "$1"))
}

// IsStillSample reports whether an answer is no answer.
func (b Blank) IsStillSample(answer string) bool {
	return answer == b.Sample && !b.MayBeReal && !computer.Exists(answer) || IsPlaceholder(answer)
}

// Meant returns what takes the place of the whole Sample. People give either all of it or only the part that is
// theirs: for https://your-team.example.com/wiki, "acme" will do.
func (b Blank) Meant(answer string) string {
	answer = Typed(answer)
	if site := pattern(sites).FindStringSubmatch(b.Sample); site != nil {
		scheme, host, path := splitAddress(answer)
		return cmp.Or(scheme, site[1]) + meantHost(site[2], host) + cmp.Or(path, site[3])
	}
	if matches(`^[^/\\@]+\.[\w-]+\.(?:com|net|org|io|co|cn|app|dev|cloud)$`, b.Sample) {
		_, host, path := splitAddress(answer)
		return meantHost(b.Sample, host) + path
	}
	around := pattern(bracketed).Split(b.Sample, -1) // as in <name>.json
	if len(around) != 2 || b.IsPath() || b.IsAddress() || strings.ContainsAny(answer, `/\`) {
		return answer
	}
	return around[0] + strings.TrimSuffix(strings.TrimPrefix(answer, around[0]), around[1]) + around[1]
}

// splitAddress reads an address that may lack its scheme. A path that is only a slash counts as none.
func splitAddress(address string) (scheme, host, path string) {
	parts := pattern(`(?s)^(\w+://)?([^/]*)(?:/$|(.*))`).FindStringSubmatch(address)
	return parts[1], parts[2], parts[3]
}

// meantHost puts a bare word in the place of the sample's own label, and keeps the service's domain.
func meantHost(sample, given string) string {
	labels := strings.Split(sample, ".")
	i := slices.IndexFunc(labels, IsPlaceholder)
	if i < 0 || given == "localhost" || strings.ContainsAny(given, ".:") {
		return given
	}
	labels[i] = given
	return strings.Join(labels, ".")
}
