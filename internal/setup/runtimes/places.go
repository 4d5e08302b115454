package runtimes

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mcptray/internal/base/computer"
)

// These take the place of the official download folders, checksums included.
const (
	NodeMirrorVariable = "MCPTRAY_NODE_MIRROR"
	UVMirrorVariable   = "MCPTRAY_UV_MIRROR"
)

// places are where things are downloaded from.
type places struct {
	node, uv string // the official folders, which also give the checksums
	pypi     string // which gives the checksums of uv's wheels

	// For mainland China. Each has the layout of its original.
	nodeMirror, pythonMirror, npmMirror, pypiMirror string
}

// NPMMirror is the registry for mainland China.
const NPMMirror = "https://registry.npmmirror.com"

var usualPlaces = places{
	node: "https://nodejs.org/dist",
	uv:   "https://releases.astral.sh/github/uv/releases/download",
	pypi: "https://pypi.org",

	nodeMirror:   "https://cdn.npmmirror.com/binaries/node",
	pythonMirror: NPMMirror + "/-/binary/python-build-standalone",
	npmMirror:    NPMMirror,
	pypiMirror:   "https://pypi.tuna.tsinghua.edu.cn",
}

// ownMirror is the folder that a variable names, or "".
func (d Depot) ownMirror(variable string) string { return strings.TrimRight(d.Getenv(variable), "/") }

func (d Depot) places() places { return *cmp.Or(d.otherPlaces, &usualPlaces) }

func (d Depot) chinaMark() string { return filepath.Join(d.Dir, "china") }

// InChina reports whether the user has chosen the mirrors in mainland China.
func (d Depot) InChina() bool { return computer.Exists(d.chinaMark()) }

// SetInChina records that choice.
func (d Depot) SetInChina(on bool) error {
	if !on {
		if err := os.Remove(d.chinaMark()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(d.Dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(d.chinaMark(), nil, 0o600)
}

// Mirrors are the variables that send npm and uv to the mirrors that the user has chosen, if any.
func (d Depot) Mirrors() map[string]string {
	if !d.InChina() {
		return nil
	}
	p := d.places()
	return map[string]string{
		"npm_config_registry":      p.npmMirror,
		"UV_DEFAULT_INDEX":         p.pypiMirror + "/simple",
		"UV_PYTHON_INSTALL_MIRROR": p.pythonMirror,
	}
}

// Confinement are the variables that keep our own npm and uv out of the user's folders.
func (d Depot) Confinement() map[string]string {
	return map[string]string{
		"npm_config_cache":           d.Cache(Node),
		"UV_CACHE_DIR":               filepath.Join(d.Cache(UV), "cache"),
		"UV_TOOL_DIR":                filepath.Join(d.Cache(UV), "tools"),
		"UV_PYTHON_INSTALL_DIR":      filepath.Join(d.Cache(UV), "python"),
		"UV_PYTHON_INSTALL_BIN":      "0",
		"UV_PYTHON_INSTALL_REGISTRY": "0",
	}
}
