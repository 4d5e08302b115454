package credential

import (
	"context"
	"net/url"
	"strings"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
	"mcptray/internal/base/text"
	"mcptray/internal/base/webclient"
	"mcptray/internal/setup/snippet"
	"mcptray/internal/state/definition"
)

// An App is one that the user has made at a service, for MCP Tray to sign in as.
type App struct {
	ID, Secret string // some have no secret
	Redirect   string // if not oauth.OwnAppRedirect
}

// An Attempt is one sign-in with the browser.
type Attempt struct {
	Address   string          // the server's, as it answered
	Challenge oauth.Challenge // and what it said
	App       App             // a new one, if it has an ID
	// Open is given the page to open in the browser, once it is known.
	Open func(page string)
}

func serviceAt(title, address string) oauth.Service {
	return oauth.Service{Title: title, Address: address, Web: webclient.New()}
}

// SignIn takes the user through the browser, keeps the grant, and restarts the server's running copies. If it fails,
// any earlier sign-in still works.
func (s Store) SignIn(ctx context.Context, server definition.Described, attempt Attempt) (err error) {
	plan, err := planFor(server, attempt)
	if err != nil {
		return err
	}
	last, err := s.beginSignIn(ctx, server.Name)
	if err != nil {
		return err
	}
	if last.For == oauth.Origin(attempt.Address) {
		plan.Known, plan.Asked = last.Client, last.Asked
	}
	visit, err := serviceAt(server.Title(), attempt.Address).Begin(ctx, plan)
	if err != nil {
		return err
	}
	defer func() { visit.End(err) }()
	attempt.Open(visit.Address)
	grant, err := visit.Wait(ctx)
	if err != nil {
		return err
	}
	return s.Files.Reconfigure(ctx, server.Name, func(now *definition.Server) error {
		if now.Hosts() != server.Hosts() {
			return oauth.Needed(server.Title()).WithDetails(text.T("Its address changed during the sign-in."))
		}
		now.SignIn = &definition.SignIn{Options: plan.Options, Saved: time.Now(), For: now.Hosts(), Account: grant.Account}
		now.Unusable = ""
		t, err := s.takeTurn(ctx, server.Name, userLimit)
		if err != nil {
			return err
		}
		defer t.end()
		return t.create(ctx, grant)
	})
}

func planFor(server definition.Described, attempt Attempt) (oauth.Plan, error) {
	plan := oauth.Plan{Challenge: attempt.Challenge}
	if server.SignIn != nil {
		plan.Options = server.SignIn.Options
		if met := server.SignIn.Challenge; met != nil { // some ask only at a tool call
			plan.Challenge = plan.Challenge.With(*met)
		}
	}
	address, err := url.Parse(attempt.Address)
	if err == nil {
		err = definition.Unencrypted(address)
	}
	app := attempt.App
	if err != nil || app == (App{}) {
		return plan, err
	}
	plan.NewApp = true
	plan.ClientID, plan.Secret = strings.TrimSpace(app.ID), strings.TrimSpace(app.Secret)
	if plan.ClientID == "" || snippet.IsPlaceholder(plan.ClientID) || snippet.IsPlaceholder(plan.Secret) {
		return plan, health.Invalid(text.T("That is not the client ID and secret of an app."),
			text.T("Copy them again from your app's settings there."))
	}
	if redirect := strings.TrimSpace(app.Redirect); redirect != "" {
		plan.Redirect = redirect
		return plan, oauth.CheckRedirect(redirect)
	}
	return plan, nil
}

// beginSignIn returns the last grant, and so finds a locked keychain before the user has approved anything. A service
// that has forgotten a registration says so only in the browser, so one is used again only after it has worked.
func (s Store) beginSignIn(ctx context.Context, server string) (oauth.Grant, error) {
	t, err := s.takeTurn(ctx, server, userLimit)
	if err != nil {
		return oauth.Grant{}, err
	}
	defer t.end()
	last, err := t.load(ctx)
	if err != nil || !last.Client.Reusable {
		return last, err
	}
	doubted := last
	doubted.Client.Reusable = false
	return last, t.put(ctx, encodeGrant(doubted))
}

// SignOut deletes a server's grant, and restarts its running copies. It reports whether the service has ended the
// grant too. A server that had a token before goes back to that.
func (s Store) SignOut(ctx context.Context, name string) (revoked bool, err error) {
	err = s.Files.Reconfigure(ctx, name, func(server *definition.Server) error {
		server.SignOut()
		for variable := range server.Secrets {
			if server.IsBearer(variable) && server.HasToken(variable) {
				server.SignIn = nil
			}
		}
		t, err := s.takeTurn(ctx, name, userLimit)
		if err != nil {
			return err
		}
		defer t.end()
		revoked, err = t.signOut(ctx, server.SignIn != nil)
		return err
	})
	return revoked, err
}

// SignedOutText says what SignOut has done.
func SignedOutText(revoked bool) string {
	if revoked {
		return text.T("You are signed out.")
	}
	return text.T("You are signed out on this computer. The service may still list MCP Tray among your connected apps.")
}
