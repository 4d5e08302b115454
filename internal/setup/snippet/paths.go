package snippet

import (
	"slices"
	"strings"
)

const (
	// samplePaths are such as /path/to/notes and /Users/username.
	samplePaths = `(?i)(?:^|[/\\{<])(?:absolute[/_\\-])?path[/_\\-]to[/_\\-]|` +
		`^(?:[a-z]:)?[/\\]+(?:users|home)[/\\]+(?:username|yourname|you|me|user|name|your[_-]?\w+)(?:[/\\]|$)`
	// stretches lie between the marks that part a list, a mount, an address or JSON. A drive's colon is none.
	stretches = `(?:\b[A-Za-z]:[/\\])?[^,;:="'?\n]+`
	// shellWords part a stretch that is a command line.
	shellWords = `\S+`
)

// mountOptions are Docker's. Their values name a folder here, and then its place in the container.
var mountOptions = []string{"-v", "--volume", "--mount"}

// pathParts finds the sample paths in a value, which may hold more than a path.
func (t *templater) pathParts(name, value string) (parts []part) {
	if !t.isPasted() || matches(`^https?://`, value) {
		return nil
	}
	for _, at := range pathsIn(value) {
		path, before := value[at[0]:at[1]], value[:at[0]]
		// A place in the container needs no answer, unless it is to be the same as the one here.
		isInContainer := slices.Contains(mountOptions, name) && matches(`(?::|\b(?:dst|destination|target)=)$`, before)
		isRepeated := slices.ContainsFunc(parts, func(p part) bool { return p.blank.Sample == path })
		if matches(samplePaths, path) && !isFile(path) && (!isInContainer || isRepeated) {
			parts = append(parts, part{at[0], at[1], name, Blank{Sample: path}})
		}
		if len(parts) > maxValues {
			break
		}
	}
	return parts
}

// pathsIn returns where each text that could be a path starts and ends.
func pathsIn(value string) (found [][2]int) {
	for _, at := range pattern(stretches).FindAllStringIndex(value, -1) {
		from, to := at[0], at[1]
		if strings.HasPrefix(value[from:], "//") && strings.HasSuffix(value[:from], ":") { // as in sqlite:///path
			from += len("//")
		}
		stretch := value[from:to]
		isOnePath := matches(`^(?:[<{]|\S*[/\\])`, stretch) && !matches(` (?:[-/&|]|[A-Za-z]$)`, stretch)
		if isOnePath {
			found = append(found, [2]int{from, to})
			continue
		}
		for _, word := range pattern(shellWords).FindAllStringIndex(stretch, -1) {
			found = append(found, [2]int{from + word[0], from + word[1]})
		}
	}
	return found
}

// IsPath reports whether the blank is for a file or a folder.
func (b Blank) IsPath() bool {
	saysSo := matches(`(?i)[/\\]|(?:^|[^a-z])(?:path|dir|directory|folder|file)(?:$|[^a-z])`, b.Sample)
	return saysSo && !b.IsAddress() && !b.Secret
}

// IsAddress reports whether the blank is for the whole address of a site or a database.
func (b Blank) IsAddress() bool { return strings.Contains(b.Sample, "://") }
