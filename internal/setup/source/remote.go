package source

import (
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/relay/bridge"
	"mcptray/internal/relay/launcher"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// remote is a server at a web address, which this program reaches with "bridge".
type remote struct {
	plain
	definition.Remote
}

// bearerVariable holds a remote server's token, unless its instructions have a name for it.
const bearerVariable = "API_TOKEN"

// AddressKey is the one setting of a remote server. Its value is not among the Settings, but is the URL.
const AddressKey = "url"

func (r remote) facts() Facts { return Facts{URL: r.URL} }

func (remote) form(server definition.Server) definition.Form {
	if server.Listed != "" {
		return listedForm(server)
	}
	return definition.Form{TakesAnyToken: true, FirstToken: bearerVariable, Settings: []definition.Setting{{
		Key: AddressKey, Type: definition.Address, Label: "Address", Help: "A token goes only to the host that it was saved for.",
	}}}
}

func (r remote) configure(server *definition.Server, changes definition.Settings) error {
	for key, values := range changes {
		if !strings.EqualFold(key, AddressKey) {
			return health.Invalid(text.T("%s has no setting named %q.", Describe(*server).Title(), key),
				text.T("It has: %s.", AddressKey))
		}
		if len(values) > 1 {
			return definition.Repeated(key)
		}
		template, blanks := snippet.Template(definition.Invocation{URL: strings.TrimSpace(changes.Get(key))}, true)
		for _, blank := range blanks {
			if blank.Value != "" {
				return credential.InPlainText()
			}
			server.SetSecret(blank.Variable, server.Secrets[blank.Variable])
		}
		r.URL, server.Unusable = template.URL, ""
		if server.SignIn != nil { // what the old address asked for no longer holds
			server.SignIn = new(*server.SignIn)
			server.SignIn.Challenge = nil
		}
	}
	server.Source = r.Remote
	return r.validate(*server)
}

func (r remote) validate(server definition.Server) error {
	standIns := map[string]string{}
	for variable := range server.Secrets {
		standIns[variable] = "token"
	}
	for _, variable := range server.Passed {
		standIns[variable] = os.Getenv(variable)
	}
	u, err := url.Parse(definition.Fill(r.URL, standIns))
	if err != nil || !definition.IsWeb(u) {
		return health.Invalid(text.T("That is not a web address."),
			text.T("Give one like https://mcp.example.com/mcp."))
	}
	for name, value := range r.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return health.Invalid(text.T("One of the headers has characters that a header cannot have."),
				text.T("Give each as Name: value, on one line."))
		}
	}
	if len(server.Secrets) > 0 || server.SignedIn() {
		return definition.Unencrypted(u)
	}
	return nil
}

// placeToken sends it as a bearer token, or else in the header that its variable names, so that X_API_KEY goes
// in X-Api-Key. The catalogue's servers have a place for theirs.
func (r remote) placeToken(server *definition.Server, variable string) {
	if server.Listed != "" {
		return
	}
	name, value := strings.ReplaceAll(variable, "_", "-"), definition.Mark(variable)
	if variable == bearerVariable {
		name, value = definition.Authorization, definition.Bearer+value
	}
	r.Headers = definition.With(r.Headers, name, value)
	server.Source = r.Remote
}

func (r remote) command(_ context.Context, h Host, l launch) (launcher.Command, error) {
	if err := r.validate(l.server.Server); err != nil {
		return launcher.Command{}, err
	}
	c, err := h.bridgeTo(targetOf(l))
	c.Env = append(h.Finder().Inherited(), c.Env...)
	return c, err
}

// targetOf leaves out a header whose token is not there, as when a sign-in has taken its place.
func targetOf(l launch) bridge.Target {
	in := l.filled()
	for variable := range l.server.Secrets {
		maps.DeleteFunc(in.Headers, func(_, value string) bool { return strings.Contains(value, definition.Mark(variable)) })
	}
	// What is only presumed to be a secret, such as a workspace's id, says nothing of how the user gets in.
	isToken := func(variable string) bool { return !l.server.Secrets[variable].Presumed }
	hasToken := l.server.SignIn == nil && slices.ContainsFunc(slices.Collect(maps.Keys(l.tokens)), isToken)
	return bridge.Target{Server: l.server.Name, Title: l.server.Title(), URL: in.URL, Headers: in.Headers, HasToken: hasToken}
}

// Bridge is the command that relays to an address that is not one of the user's servers.
func (h Host) Bridge(title string, in definition.Invocation, hasToken bool) (launcher.Command, error) {
	return h.bridgeTo(bridge.Target{Title: title, URL: in.URL, Headers: in.Headers, HasToken: hasToken})
}

func (h Host) bridgeTo(target bridge.Target) (launcher.Command, error) {
	encoded, err := json.Marshal(target)
	env := []string{bridge.Variable + "=" + string(encoded)}
	return launcher.Command{Path: h.Self, Args: []string{"bridge"}, Env: env, BuiltIn: true}, err
}
