package sysproxy

import (
	"context"
	"os/exec"

	"golang.org/x/net/http/httpproxy"
)

func fromSystem(ctx context.Context) httpproxy.Config {
	output, _ := exec.CommandContext(ctx, "/usr/sbin/scutil", "--proxy").Output() // none means no proxy
	return parseScutil(string(output))
}
