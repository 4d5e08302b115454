// Package cmdline cuts a command line into its words.
package cmdline

import (
	"strings"

	"mcptray/internal/base/lazy"

	"github.com/mattn/go-shellwords"
)

// These stand in for what the parser must not see. They are characters for private use.
const (
	space     = "\uE000"
	backslash = "\uE001"
)

// kept matches a <placeholder like this>, and backslashes that escape no quote or space.
var kept = lazy.Regexp(`\\*<\w[\w -]*\w>|\\+(?:[^"' \\]|$)`)

// Split follows a shell's quotes and comments, but keeps the backslashes of a Windows path, and the spaces of a
// placeholder. It expands nothing, and an operator such as && is a word. It fails if a quote is not closed.
func Split(line string) ([]string, error) {
	line = kept().ReplaceAllStringFunc(line, strings.NewReplacer(" ", space, `\`, backslash).Replace)
	parser := shellwords.Parser{ParseComment: true}
	parser.SetExcludeSeparators([]rune(";&|<>()`")...)
	words, err := parser.Parse(line)
	restore := strings.NewReplacer(space, " ", backslash, `\`)
	for i, word := range words {
		words[i] = restore.Replace(word)
	}
	return words, err
}
