package clientconfig

import (
	"bytes"
	"slices"
)

// maxTrace is how much of the end of one log is searched.
const maxTrace = 32 << 20

// Traces lists the app's own logs and copies that hold any of some secrets.
func (s System) Traces(c Client, secrets []string) (paths []string) {
	for _, place := range c.traces {
		paths = append(paths, s.glob(place)...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return len(secrets) == 0 || !holdsAny(path, secrets) })
}

func holdsAny(path string, secrets []string) bool {
	content := endOf(path, maxTrace)
	return slices.ContainsFunc(secrets, func(secret string) bool { return bytes.Contains(content, []byte(secret)) })
}
