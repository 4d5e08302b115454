// Package e2e tests MCP Tray through its front doors: the built program, a real keychain, a real
// MCP client and a real window. Only remote services are stand-ins.
package e2e
