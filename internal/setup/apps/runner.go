package apps

import (
	"encoding/json"
	"slices"
	"strings"

	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
)

const runnerPrefix = "runner:"

// WithRunner is the change for a TakeOver that has other words fetch and run an entry's package, such as
// "npx -y notes-mcp@1.2.0". The package's arguments stay.
func WithRunner(words []string) string {
	encoded, _ := json.Marshal(words) // texts always can be
	return runnerPrefix + string(encoded)
}

// withRunner makes that change, if with is one.
func withRunner(in definition.Invocation, with string) definition.Invocation {
	encoded, isRunner := strings.CutPrefix(with, runnerPrefix)
	_, args, isPackage := source.PackageOf(in)
	var words []string
	if isRunner && isPackage && json.Unmarshal([]byte(encoded), &words) == nil {
		in.Command = slices.Concat(words, args)
	}
	return in
}
