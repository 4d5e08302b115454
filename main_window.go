//go:build cgo

package main

import (
	"context"

	"fyne.io/fyne/v2"

	"mcptray/app"
	"mcptray/internal/cli"
	"mcptray/internal/manager"
	"mcptray/internal/state/store"
)

func window(meta metadata) cli.Window {
	return func(ctx context.Context, m *manager.Manager, request store.Request) error {
		d := meta.Details
		about := fyne.AppMetadata{ID: d.ID, Name: d.Name, Version: d.Version, Build: d.Build, Migrations: meta.Migrations}
		return app.Run(ctx, m, about, request)
	}
}
