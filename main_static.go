//go:build !cgo

package main

import (
	"context"

	"mcptray/internal/cli"
	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/text"
)

func window(metadata) cli.Window {
	return func(context.Context, *manager.Manager, bool) error {
		return &health.Problem{Code: health.NoWindow, Message: text.T("This build of MCP Tray has no window.")}
	}
}
