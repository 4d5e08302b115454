package keychain

import (
	"errors"
	"os/exec"
	"slices"
)

// SessionBus returns "": only Linux reaches its keychain over a bus.
func (Keychain) SessionBus() string { return "" }

func (Keychain) reach() error { return nil }

// lockedExits are exit statuses of /usr/bin/security, the low bytes of errSecInteractionNotAllowed
// (-25308), errSecAuthFailed (-25293) and errSecUserCanceled (-128).
var lockedExits = []int{36, 51, 128}

func isLocked(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && slices.Contains(lockedExits, exit.ExitCode())
}
