// Package catalogue lists other people's servers that the gallery offers, and recognises them when they are pasted
// or imported. Each is one row, in hosted.go or local.go, with an icon in assets/icons.
package catalogue

import (
	"cmp"
	"runtime"
	"slices"

	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
)

// A Group is a part of the gallery.
type Group = text.Phrase

// The gallery's groups.
const (
	Work     Group = "Work"
	Notes    Group = "Notes"
	Design   Group = "Design"
	Web      Group = "Web"
	Business Group = "Business"
	Code     Group = "Code"
)

// Groups are in the order that they are shown.
var Groups = []Group{Work, Notes, Design, Web, Business, Code}

// A Listing is someone else's server that the gallery offers. Its Form has no settings.
type Listing struct {
	definition.Form
	Maker    text.Phrase
	Group    Group
	Keywords string // what else a search finds it by, in English and in Chinese

	// It is a package on npm, at the version that was last seen to work, or else it is at a URL and
	// takes any token as a bearer token.
	Package, Version, LeastNode string
	Args, WindowsArgs           []string
	URL                         string

	// SignIn says that the user signs in with the browser. Any token is then another way in.
	SignIn bool
	// ByToken is the server for a user with a token, if this one takes none.
	ByToken *Listing
	// StoredAs names it in a server's file, if another listing had its Kind first.
	StoredAs string

	// Hosts and Others are where else the same service is found: at an address, or as a package or an image.
	Hosts, Others []string
	// Sites ends the hosts of its customers, if each has their own.
	Sites string
	// Outdated begins the addresses that the service is giving up.
	Outdated string
}

// All is the gallery, but for the built-in servers.
var All = slices.Concat(hosted, local)

// ID is what a server that was added from the listing has as its Listed.
func (l *Listing) ID() string { return cmp.Or(l.StoredAs, l.Kind) }

// Invocation is how its instructions would have it started.
func (l *Listing) Invocation() definition.Invocation {
	if l.URL == "" {
		command := append([]string{"npx", l.Package + "@" + l.Version}, l.Args...)
		if runtime.GOOS == "windows" {
			command = append(command, l.WindowsArgs...)
		}
		return definition.Invocation{Command: command}
	}
	in := definition.Invocation{URL: l.URL}
	if token := l.MainToken(); token != nil {
		in.Headers = map[string]string{definition.Authorization: definition.Bearer + definition.Mark(token.Variable)}
	}
	return in
}

// Server is the listing as a new server, before anything is installed.
func (l *Listing) Server(name string) definition.Server {
	server := definition.Server{Name: name, Source: definition.SourceOf(l.Invocation()), Listed: l.ID()}
	if !l.SignIn {
		return server
	}
	server.SignIn = &definition.SignIn{}
	if token := l.MainToken(); token != nil { // so that its header is left out until there is one
		server.SetSecret(token.Variable, definition.Secret{})
	}
	return server
}

// WithToken returns the listing for a user who gives a token in the place of the sign-in, or nil if there is none.
func (l *Listing) WithToken() *Listing {
	if !l.SignIn || l.MainToken() == nil {
		return l.ByToken
	}
	withToken := *l
	withToken.SignIn = false
	return &withToken
}

// ByKind returns the gallery's listing of the given kind, or nil.
func ByKind(kind string) *Listing {
	return find(All, func(l *Listing) bool { return l.Kind == kind })
}

// Of returns the listing that a stored server was added from, or nil. It may have left the gallery since.
func Of(server definition.Server) *Listing {
	isIt := func(l *Listing) bool { return l.ID() == server.Listed }
	return cmp.Or(find(All, isIt), find(earlier, isIt))
}

func find(listings []*Listing, isIt func(*Listing) bool) *Listing {
	if i := slices.IndexFunc(listings, isIt); i >= 0 {
		return listings[i]
	}
	return nil
}
