package gallery

import (
	"cmp"
	"strings"

	"golang.org/x/mod/semver"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// ToolNames lists the tools that a bundle promises, as people read them.
func (b Bundle) ToolNames() (names []string) {
	for _, tool := range b.Tools {
		names = append(names, text.Words(tool.Name))
	}
	return names
}

// Change says what an update does, or is "" if the bundle is none.
func (b Bundle) Change() string {
	if b.Replaces == nil {
		return ""
	}
	before := b.old().Version
	change := text.T("You have version %s.", before)
	if before == b.Version {
		change = text.T("You have this version already, so it is installed again.")
	}
	return text.T("%s %s", change, text.T("Your settings and tokens stay, and the new file is tried before it is used."))
}

// Caution says why an update may not be what the user wants, or is "".
func (b Bundle) Caution() string {
	old := b.old()
	now, before := "v"+strings.TrimPrefix(b.Version, "v"), "v"+strings.TrimPrefix(old.Version, "v")
	switch {
	case b.Replaces == nil:
		return ""
	case old.Author != b.Author:
		return text.T("The one that you have is by %s, and this one names another author. It would get your tokens.",
			cmp.Or(old.Author, "?"))
	case semver.IsValid(now) && semver.Compare(now, before) < 0:
		return text.T("This file is older than the one that you have.")
	}
	return ""
}

// NoUpdateOf is the problem of choosing the bundle as the update of a server that did not come from it.
func (b Bundle) NoUpdateOf(title string) error {
	return health.Invalid(text.T("That file holds %s, and is no update of %s.", b.Title, title),
		text.T("Choose another file, or add this one as a server of its own."))
}
