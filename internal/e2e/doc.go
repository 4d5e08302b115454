// Package e2e tests MCP Tray through its front doors: the built program, a real keychain, a real
// MCP client and a real window. Only Figma is a stand-in.
package e2e
