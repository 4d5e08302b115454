package e2e

import (
	"testing"

	"mcptray/internal/testbed"
	"mcptray/internal/testbed/signintest"
)

// openBeforeSignIns has a launcher of the first release run a server that wants a sign-in. What it returns is for
// after the upgrade: it signs in, and uses that same launcher.
func openBeforeSignIns(t *testing.T, h *testbed.Home) (afterUpgrade func()) {
	t.Helper()
	service := signintest.Start(t)
	h.Run("add", "tracker", "--url", service.URL)
	h.Run("connect", "tracker")
	client := h.Open(h.Cursor, "tracker", testbed.Legacy)
	testbed.Holds(t, client.Fail(client.ToolNames()[0], `{}`), "cannot do yet")
	return func() {
		signIn(t, h, service, "tracker")
		service.Expire()
		client.Call("whoami", `{}`)
	}
}
