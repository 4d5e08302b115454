package files

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var errPrivate = errors.New("holds secrets")

// private are lower-case patterns for the names of files and folders that hold tokens or keys.
// Someone who shares their home folder does not mean to share these.
var private = []string{
	".mcptray", "claude_desktop_config.json", "mcp.json", ".mcp.json", "mcp_config.json", ".claude.json",
	"mcp-config.json", "cline_mcp_settings.json", ".claude.json.*", ".codex", ".gemini",
	".env", ".env.*", ".envrc", ".netrc", ".npmrc", ".pypirc", ".git-credentials",
	".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".*_history",
	".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", "gcloud", "keychains", "keyrings",
	"id_rsa", "id_ecdsa", "id_ed25519",
}

func isPrivate(file string) bool {
	for name := range strings.SplitSeq(strings.ToLower(filepath.ToSlash(file)), "/") {
		if slices.ContainsFunc(private, func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched
		}) {
			return true
		}
	}
	return false
}
