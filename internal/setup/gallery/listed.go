package gallery

import (
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/source"
	"mcptray/internal/state/definition"
	"mcptray/servers"
)

// listed defines a server from the catalogue. One that usually signs in does not if it is given a token, or the
// variables that only its local server has.
func (c Choice) listed(l *catalogue.Listing) definition.Server {
	if withToken := l.WithToken(); withToken != nil && c.Token.Text != "" {
		return withToken.Server(c.Name)
	}
	if l.ByToken != nil && len(c.Settings) > 0 {
		return l.ByToken.Server(c.Name)
	}
	return l.Server(c.Name)
}

// Form has the title and the icon of the draft's service, if the gallery knows it.
func (d Draft) Form() definition.Form {
	return source.Describe(definition.Server{Source: definition.SourceOf(d.template)}).Form
}

// Simpler returns the gallery's server that does the draft's work with less to set up.
func (d Draft) Simpler() (_ Item, ok bool) {
	if builtIn := servers.ByKind(catalogue.BuiltInFor(d.template)); builtIn != nil {
		return builtInItem(builtIn.Form), true
	}
	server := definition.Server{Source: definition.SourceOf(d.template)}
	server.Redefine(d.template.WithoutMarkedVariables())
	for _, blank := range d.Blanks {
		if blank.Secret && !blank.Presumed {
			server.SetSecret(blank.Variable, definition.Secret{})
		}
	}
	if hosted := catalogue.Simpler(server); hosted != nil {
		return ItemOf(hosted), true
	}
	return Item{}, false
}
