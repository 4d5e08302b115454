package desktop

// OnReopen is for macOS's Dock.
func OnReopen(func()) {}

func openPage(page string) error { return start("xdg-open", page) }
