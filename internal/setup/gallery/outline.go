package gallery

import (
	"slices"

	"mcptray/internal/setup/catalogue"
	"mcptray/internal/state/definition"
)

// Outline is enough of the server that a draft will become to tell what it needs of the computer.
func (d Draft) Outline() definition.Server {
	if d.outline != nil {
		return *d.outline
	}
	server := definition.Server{Source: definition.SourceOf(d.template)}
	for _, listing := range catalogue.All {
		if slices.Equal(listing.Invocation().Command, d.template.Command) && listing.URL == "" {
			server.Listed = listing.Kind
		}
	}
	return server
}
