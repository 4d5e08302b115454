package sysproxy

import (
	"context"
	"os/exec"

	"golang.org/x/net/http/httpproxy"
)

func fromSystem(ctx context.Context) httpproxy.Config {
	output, _ := exec.CommandContext(ctx, "gsettings", "list-recursively", "org.gnome.system.proxy").Output() // none means no proxy
	return parseGnome(string(output))
}
