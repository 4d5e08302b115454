package programs

import (
	"slices"
	"strings"
)

// runnerOf returns the one of some runners, such as "npm exec", that a command begins with, or nil.
func runnerOf(command []string, runners [][]string) []string {
	for _, runner := range runners {
		n := len(runner)
		if len(command) > n && BaseName(command[0]) == runner[0] && slices.Equal(command[1:n], runner[1:]) {
			return runner
		}
	}
	return nil
}

type option struct{ name, value string }

// optionsIn reads the options at the start of some words, and returns the rest too. Those that are not idle are
// taken to have a value.
func optionsIn(words, idle []string) (options []option, rest []string) {
	for rest = words; len(rest) > 0 && strings.HasPrefix(rest[0], "-"); rest = rest[1:] {
		name, value, joined := strings.Cut(rest[0], "=")
		if slices.Contains(idle, name) {
			continue
		}
		if !joined && len(rest) > 1 {
			rest = rest[1:]
			value = rest[0]
		}
		options = append(options, option{name, value})
	}
	return options, rest
}
