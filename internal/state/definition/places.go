package definition

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
)

const quotesAndBlanks = "\"' \t\r\n"

func cleanPath(value string) (string, error) {
	// Explorer's "Copy as path" adds quotes, but a real name may have them too.
	if !Exists(value) {
		value = strings.Trim(value, quotesAndBlanks)
	}
	return filepath.Abs(ExpandHome(value))
}

// IsAddress reports whether a Document is on the web.
func IsAddress(source string) bool { return strings.Contains(source, "://") }

func cleanSource(value string) (string, error) {
	if !IsAddress(value) {
		return cleanPath(value)
	}
	u, err := url.Parse(strings.Trim(value, quotesAndBlanks))
	if err != nil || !IsWeb(u) || u.User != nil || Unencrypted(u) != nil {
		return "", health.Invalid(text.T("That is not a file or a secure web address."),
			text.T("Choose a file, or give an address that starts with https:// and has no password in it."))
	}
	return u.String(), nil
}

// MissingPath reports the first folder or file in cleaned settings that is not there, or gives nil. A
// server still starts then, since it may be on a disk that is unplugged for now.
func (f Form) MissingPath(settings Settings) *health.Problem {
	for _, s := range f.Settings {
		for _, path := range settings[s.Key] {
			wantsFolder := s.IsFolder()
			if !wantsFolder && !s.IsFile() && (!s.IsDocument() || IsAddress(path)) {
				continue
			}
			if info, err := os.Stat(path); err == nil && (info.IsDir() == wantsFolder || s.Type == Documents) {
				continue
			}
			p := &health.Problem{Code: health.FolderWrong, Setting: s.Key}
			p.Message = text.T("There is no file at %s.", path)
			p.Next = text.T("Choose a file that exists, or plug in its disk.")
			if wantsFolder {
				p.Message = text.T("There is no folder at %s.", path)
				p.Next = text.T("Choose a folder that exists, or plug in its disk.")
			}
			return p
		}
	}
	return nil
}

// ExpandHome puts the user's home folder in the place of a leading "~".
func ExpandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if home, err := os.UserHomeDir(); ok && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return path
}

// CleanAddress checks a setting of the type Address.
func CleanAddress(value string) (string, error) {
	u, err := url.Parse(value)
	if err != nil || !IsWeb(u) || u.User != nil || u.RawQuery != "" {
		return "", health.Invalid(text.T("That is not a plain web address."),
			text.T("Give one like https://api.example.com, with no password or question mark in it."))
	}
	u.Fragment = ""
	return strings.TrimRight(u.String(), "/"), Unencrypted(u)
}

// IsWeb reports whether an address is one of HTTP, and has a host.
func IsWeb(u *url.URL) bool { return u.Hostname() != "" && (u.Scheme == "https" || u.Scheme == "http") }

// Unencrypted refuses an address to which a token would travel over a network in the clear.
func Unencrypted(u *url.URL) error {
	if u.Scheme == "http" && !webclient.OnThisComputer(u) {
		return health.Invalid(text.T("Your token would travel to %s unencrypted.", u.Hostname()),
			text.T("Use an address that starts with https://."))
	}
	return nil
}

// Exists reports whether there is a file or a folder at path, which may start with "~".
func Exists(path string) bool {
	_, err := os.Stat(ExpandHome(path))
	return err == nil
}
