package bundle

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// A platform is a system that a bundle may be made for.
type platform struct {
	os, title string
	names     []string // in a manifest; the first is the format's own
	magic     []string // how its programs begin
}

var platforms = []platform{
	{"darwin", "macOS", []string{"darwin", "macos", "mac"}, []string{"\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}},
	{"windows", "Windows", []string{"win32", "windows"}, []string{"MZ"}},
	{"linux", "Linux", []string{"linux"}, []string{"\x7fELF"}},
}

func platformOf(os string) platform {
	if i := slices.IndexFunc(platforms, func(p platform) bool { return p.os == os }); i >= 0 {
		return platforms[i]
	}
	return platform{os: os, title: os, names: []string{os}}
}

// checkPlatform refuses a bundle that lists other systems than this one.
func checkPlatform(title string, listed gjson.Result, os string) error {
	return checkFor(title, os, func(p platform) bool {
		return slices.ContainsFunc(listed.Array(), func(name gjson.Result) bool {
			return slices.Contains(p.names, strings.ToLower(name.Str))
		})
	})
}

// checkProgram refuses one whose program begins as those of another system do.
func checkProgram(title string, head []byte, os string) error {
	return checkFor(title, os, func(p platform) bool {
		return slices.ContainsFunc(p.magic, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
	})
}

func checkFor(title, os string, isFor func(platform) bool) error {
	var titles []string
	for _, p := range platforms {
		if isFor(p) {
			titles = append(titles, p.title)
		}
	}
	here := platformOf(os)
	if len(titles) == 0 || isFor(here) {
		return nil
	}
	return health.Invalid(text.T("%s is made for %s, and this computer has %s.", title, text.List(titles), here.title),
		text.T("Look for a file for %s where you got this one.", here.title))
}
