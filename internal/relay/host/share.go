package host

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"mcptray/internal/base/charset"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/share"
	"mcptray/internal/state/definition"
	"mcptray/servers/kit"
)

const (
	oneKeyVariable    = "MCP_API_TOKEN"
	namedKeysVariable = "MCP_API_KEYS"
)

func settingVariable(key string) string { return "MCPTRAY_" + strings.ToUpper(key) }

// sharedConfig reads what a shared server needs from the environment, and names all that is missing.
func sharedConfig(d *kit.Description, s Serving, files *secretFiles) (cfg kit.Config, keys share.Keys, err error) {
	given := definition.Settings{}
	for _, setting := range d.Settings {
		given[setting.Key] = []string{os.Getenv(settingVariable(setting.Key))}
		if setting.Type == definition.Folders {
			given[setting.Key] = filepath.SplitList(given.Get(setting.Key))
		}
	}
	for key, values := range s.Settings {
		given[strings.ToLower(key)] = values
	}
	if cfg.Settings, err = d.Clean(given); err != nil {
		return cfg, nil, err
	}
	keys, err = files.keys()
	problems := []error{err}
	if setting := d.Lacking(cfg.Settings); setting != nil {
		problems = append(problems, health.Invalid(text.T("The setting %s is missing.", setting.Key),
			text.T("%s Use --set %s=VALUE, or the variable %s.", setting.Missing, setting.Key, settingVariable(setting.Key))))
	} else if missing := d.MissingPath(cfg.Settings); missing != nil {
		problems = append(problems, missing)
	}
	if token := d.MainToken(); token != nil {
		cfg.Token, err = files.read(token.Variable)
		if err == nil && cfg.Token == "" && token.Required(cfg.Settings) {
			err = health.Invalid(text.T("%s is missing.", token.Variable),
				text.T("Set it to the token for %s, or %s_FILE to a file that holds that.", d.Title, token.Variable))
		}
		problems = append(problems, err)
	}
	if filepath.Separator == '/' { // its own environment is there
		*files = append(*files, "/proc")
	}
	return cfg, keys, errors.Join(problems...)
}

// secretFiles are the files that secrets were read from, which a server must never give out.
type secretFiles []string

// read gives a variable's value, or the contents of the file that VARIABLE_FILE names, as Docker mounts one.
func (files *secretFiles) read(variable string) (string, error) {
	value, path := os.Getenv(variable), os.Getenv(variable+"_FILE")
	if path == "" {
		return strings.TrimSpace(value), nil
	}
	content, err := os.ReadFile(path)
	switch {
	case value != "":
		return "", health.Invalid(text.T("Both %s and %[1]s_FILE are set.", variable), text.T("Set only one of them."))
	case err != nil: // the path is not repeated: it may be the secret itself
		return "", health.Invalid(text.T("The file that %s_FILE names cannot be read.", variable),
			text.T("Check its path, and that this user may read it."))
	}
	path, err = filepath.Abs(path)
	*files = append(*files, path)
	content, _ = charset.Decode(content, charset.UTF8)
	return strings.TrimSpace(string(content)), err
}

func (files *secretFiles) keys() (share.Keys, error) {
	one, err := files.read(oneKeyVariable)
	if err != nil {
		return nil, err
	}
	named, err := files.read(namedKeysVariable)
	if err != nil {
		return nil, err
	}
	keys, err := share.ReadKeys(one, named)
	if err == nil && len(keys) == 0 {
		err = health.Invalid(text.T("There is no key for callers to sign in with."),
			text.T("Set %s to a long random key, or %s to a NAME=KEY for each caller. With _FILE after it, either names a file.",
				oneKeyVariable, namedKeysVariable))
	}
	return keys, err
}
