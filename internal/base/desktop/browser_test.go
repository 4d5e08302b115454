package desktop

import (
	"errors"
	"os"
	"testing"
)

func TestOnlyAWebAddressIsHandedToTheBrowser(t *testing.T) {
	t.Setenv("BROWSER", os.DevNull)
	t.Setenv("PATH", "")
	for _, address := range []string{"", "notes.txt", "--version", "file://localhost/notes.txt", "notes://open", "https:///notes"} {
		if err := Browse(address); !errors.Is(err, errNotWeb) {
			t.Errorf("%q gave %v", address, err)
		}
	}
}
