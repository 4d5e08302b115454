package keychain

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/godbus/dbus/v5"
)

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

// SessionBus returns the address of the desktop's message bus, or "" if there is none, and puts
// it in the environment, where the D-Bus library looks. Left to itself, that library would
// start a bus of its own, which has no keychain and is never stopped.
//
// The recorded address comes before the per-user socket because it is where tokens were saved.
func (k Keychain) SessionBus() string {
	if address := os.Getenv(busVariable); address != "" && !strings.HasPrefix(address, "autolaunch:") {
		return address
	}
	for _, address := range []string{k.RecordedBus, fmt.Sprintf("unix:path=/run/user/%d/bus", os.Getuid())} {
		conn, err := dbus.Dial(address)
		if err != nil {
			continue
		}
		_ = conn.Close()
		if os.Setenv(busVariable, address) == nil {
			return address
		}
	}
	return ""
}

func (k Keychain) reach() error {
	if k.SessionBus() == "" {
		return errors.New("no D-Bus session bus")
	}
	return nil
}

func isLocked(err error) bool {
	if busErr, ok := errors.AsType[dbus.Error](err); ok {
		return busErr.Name == "org.freedesktop.Secret.Error.IsLocked"
	}
	return strings.Contains(err.Error(), "failed to unlock") // go-keyring gives this one no type
}
