package source

import (
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/state/definition"
)

// recognised gives a pasted or imported server the title and the icon of its service in the gallery, if it has one.
// Its tokens stay its own, since it may be another program than the gallery's.
func recognised(form definition.Form, server definition.Server) definition.Form {
	if form.Title != "" {
		return form
	}
	if listing := catalogue.Recognise(Portable(server).Invocation()); listing != nil {
		form.Service, form.Title, form.Try = listing.Kind, listing.Title, listing.Try
	}
	return form
}

// LocalFor returns the server from npm that takes the place of a hosted one once the user gives a token, if the
// hosted one takes none. It is yet to be installed.
func LocalFor(server definition.Server) (_ definition.Server, ok bool) {
	listing := catalogue.Of(server)
	if listing == nil || listing.ByToken == nil {
		return server, false
	}
	return listing.ByToken.Server(server.Name), true
}
