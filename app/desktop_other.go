//go:build !linux

package app

import "mcptray/internal/manager"

func hasDisplay() bool { return true }

func canOfferTray(*manager.Manager) bool { return true }

func trayShown() bool { return true }
