package desktop

// OnReopen is for macOS's Dock.
func OnReopen(func()) {}

// LiveInMenuBar is for macOS too.
func LiveInMenuBar(string, func()) {}

func openPage(page string) error { return start("xdg-open", page) }
