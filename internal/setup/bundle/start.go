package bundle

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/text"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// folderMark begins the path of a file in the bundle.
var folderMark = definition.Mark(definition.BundleFolder)

// starters run the entry point of a server whose manifest has a type and no command.
var starters = map[string][]string{
	"node": {"node"}, "python": {"python"}, "uv": {"uv", "run", "--directory", folderMark}, "binary": {},
}

// start reads how a manifest's server starts on this system.
func (f *form) start(server gjson.Result, entryPoint string) (definition.Invocation, error) {
	config := server.Get("mcp_config")
	member := func(name string) gjson.Result { // an override replaces it, and is not merged with it
		for _, system := range platformOf(f.OS).names {
			if own := config.Get("platform_overrides." + system + "." + name); own.Type != gjson.Null {
				return own
			}
		}
		return config.Get(name)
	}
	args, env := member("args").Array(), member("env").Map()
	if len(args)+len(env) > maxValues {
		return definition.Invocation{}, faulty(text.T("Its command has over %d arguments and variables.", maxValues))
	}
	in := definition.Invocation{Command: []string{strings.TrimSpace(member("command").Str)}, Env: map[string]string{}}
	if starter, isKnown := starters[server.Get("type").Str]; in.Command[0] == "" && isKnown && entryPoint != "" {
		in.Command = append(slices.Clone(starter), folderMark+"/"+entryPoint)
	}
	for _, arg := range args {
		in.Command = append(in.Command, arg.String())
	}
	for variable, value := range env {
		if variable != "" && !strings.Contains(variable, "=") && value.Type != gjson.Null {
			in.Env[variable] = value.String()
		}
	}
	in, err := snippet.Unwrapped(in)
	if err != nil || len(in.Command) == 0 || in.Command[0] == "" {
		return in, faulty(text.T("Its manifest does not say how it starts."))
	}
	in = in.Map(func(_, value string) string { return f.expand(value) })
	f.markSecrets(in.Env)
	return in, nil
}

// markSecrets makes sensitive each field that goes in a variable with a secret's name.
func (f *form) markSecrets(env map[string]string) {
	for variable, value := range env {
		for i, field := range f.fields {
			if value == definition.Mark(field.Key) && holdsSecret(field, variable) {
				f.fields[i].Sensitive = true
			}
		}
	}
}

// inside returns a path in the bundle as io/fs has it, or "" if it is none.
func inside(written string) string {
	for _, prefix := range []string{"${__dirname}", folderMark} {
		if rest, found := strings.CutPrefix(written, prefix); found {
			written = "./" + rest
		}
	}
	cleaned := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	if !fs.ValidPath(cleaned) || cleaned == "." {
		return ""
	}
	return cleaned
}
