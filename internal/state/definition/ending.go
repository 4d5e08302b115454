package definition

import (
	"os"
	"path/filepath"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// HasEnding reports whether a file's name has an ending such as ".fig", in any letter case.
func HasEnding(name, ending string) bool { return strings.EqualFold(filepath.Ext(name), ending) }

// CleanFileOrFolder returns the Clean of a setting with an Ending.
func CleanFileOrFolder(ending string) func(string) (string, error) {
	return func(value string) (string, error) {
		path, err := cleanPath(value)
		if err != nil {
			return "", err
		}
		info, err := os.Stat(path) // one that is not there may be a folder on a disk that is unplugged
		if IsAddress(value) || err == nil && !info.IsDir() && !HasEnding(path, ending) {
			return "", health.Invalid(text.T("%s is not a %s file.", filepath.Base(path), ending),
				text.T("Choose a file whose name ends in %s, or a folder of them.", ending))
		}
		return path, nil
	}
}
