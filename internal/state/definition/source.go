package definition

import "slices"

// A Source is where a server comes from: a BuiltIn, a Command, an Imported, a Package or a Remote.
// Package source gives each its behaviour.
type Source interface {
	invocation() Invocation
	redefined(Invocation) Source
}

// SourceOf gives the Source of a pasted or typed server, before anything is installed.
func SourceOf(in Invocation) Source {
	if in.URL != "" {
		return Remote{}.redefined(in)
	}
	return Command{}.redefined(in)
}

// BuiltIn is one of MCP Tray's own servers.
type BuiltIn struct{ Kind string }

func (BuiltIn) invocation() Invocation        { return Invocation{} }
func (b BuiltIn) redefined(Invocation) Source { return b }

// Command is anyone's program.
type Command struct {
	Words []string
	Dir   string // where it runs; empty for the server's data folder
}

func (c Command) invocation() Invocation       { return Invocation{Command: c.Words, Dir: c.Dir} }
func (Command) redefined(in Invocation) Source { return Command{Words: in.Command, Dir: in.Dir} }

// Imported is a Command that was an AI app's entry. When that app starts it, it gets the app's working folder
// and environment, as it did before.
type Imported struct{ Command }

func (Imported) redefined(in Invocation) Source {
	return Imported{Command{Words: in.Command, Dir: in.Dir}}
}

// Package is a package from npm or PyPI, installed in the server's data folder.
type Package struct {
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Previous string   `json:"previous,omitempty"` // the version to go back to
	Bin      string   `json:"bin,omitempty"`
	Registry string   `json:"registry,omitempty"`
	Start    []string `json:"-"` // the words that come before Args, such as Node and the package's script
	Args     []string `json:"args,omitempty"`
	Python   *Python  `json:"python,omitempty"` // set if it is from PyPI

	// Only a package from npm has these.
	With []string `json:"with,omitempty"` // other packages that are installed beside it
	Node string   `json:"node,omitempty"` // the major version of Node that it is to run on, such as 22
}

// Python is what only a package from PyPI has.
type Python struct {
	Extras  string   `json:"extras,omitempty"`  // as they follow its name, such as [pdf]
	With    []string `json:"with,omitempty"`    // the other packages that its instructions ask for
	Version string   `json:"version,omitempty"` // the Python that they ask for, such as 3.12
	OldMCP  bool     `json:"oldMCP,omitempty"`  // this version of it is held to mcp<2
}

func (p Package) invocation() Invocation { return Invocation{Command: slices.Concat(p.Start, p.Args)} }

func (p Package) redefined(in Invocation) Source {
	split := len(in.Command) - len(p.Args)
	p.Start, p.Args = in.Command[:split], in.Command[split:]
	return p
}

// Remote is a server at a web address.
type Remote struct {
	URL     string
	Headers map[string]string
}

func (r Remote) invocation() Invocation       { return Invocation{URL: r.URL, Headers: r.Headers} }
func (Remote) redefined(in Invocation) Source { return Remote{URL: in.URL, Headers: in.Headers} }
