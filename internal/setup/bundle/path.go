package bundle

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"mcptray/internal/base/cmdline"
	"mcptray/internal/base/computer"
	"mcptray/internal/state/definition"
)

// HasEnding reports whether a file is named as a bundle is.
func HasEnding(file string) bool {
	ending := strings.ToLower(path.Ext(file))
	return ending == ".mcpb" || ending == ".dxt"
}

// PathIn returns the bundle's file that some pasted text names, if that is all that it does. Explorer copies a
// path with quotes, a terminal with backslashes before its spaces, and a browser as a file: address.
func PathIn(pasted string) (file string, ok bool) {
	file = strings.Trim(pasted, " \t\r\n\"'“”‘’`\ufeff\u202a\u202c")
	if !HasEnding(file) || strings.Contains(file, "\n") {
		return "", false
	}
	if u, err := url.Parse(file); err == nil && u.Scheme == "file" {
		file = filepath.FromSlash(regexp.MustCompile(`^/([A-Za-z]:)`).ReplaceAllString(u.Path, "$1"))
	}
	if words, _ := cmdline.Split(file); len(words) == 1 && !definition.Exists(file) && definition.Exists(words[0]) {
		file = words[0]
	}
	file = definition.ExpandHome(file)
	return file, filepath.IsAbs(file) || computer.Exists(file) || !strings.ContainsAny(file, " :")
}

// IsLink reports whether some text is the web address of a bundle's file.
func IsLink(pasted string) bool {
	u, err := url.Parse(pasted)
	return err == nil && definition.IsWeb(u) && HasEnding(u.Path)
}
