package keychain

// SessionBus returns "": only Linux reaches its keychain over a bus.
func (Keychain) SessionBus() string { return "" }

func (Keychain) reach() error { return nil }

// isLocked is false: the Credential Manager is open for as long as the user is signed in.
func isLocked(error) bool { return false }
