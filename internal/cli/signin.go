package cli

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"mcptray/internal/base/desktop"
	"mcptray/internal/base/oauth"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/credential"
	"mcptray/internal/setup/source"
)

func (c *cli) signIn() *cobra.Command {
	var app credential.App
	cmd := &cobra.Command{
		Use: "sign-in NAME", Short: text.T("Sign in to a remote server with your browser"),
		Args: func(cmd *cobra.Command, args []string) error {
			if app.Redirect != "" && app.ID == "" {
				return errors.New(text.T("--redirect goes with --client-id"))
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			name := args[0]
			if _, err := c.manager.Status.Title(name); err != nil {
				return err
			}
			if app.ID != "" {
				prompt := text.T("Paste the app's client secret (it stays hidden), or press Enter if it has none: ")
				if app.Secret, err = c.readHidden(cmd.Context(), prompt, credential.MaxToken); err != nil {
					return err
				}
			}
			if err := c.manager.SignIn(cmd.Context(), name, app, c.openSignIn); err != nil {
				return err
			}
			server, err := c.manager.Status.Server(name)
			c.say(text.T("You are signed in to %s.", server.Title))
			c.suggestNext(server)
			return err
		},
	}
	cmd.Flags().StringVar(&app.ID, "client-id", "",
		text.T("that of an app that you made at the service; its secret comes from a prompt or a pipe"))
	cmd.Flags().StringVar(&app.Redirect, "redirect", "",
		text.T("that app's redirect address, if it is not %s", oauth.OwnAppRedirect))
	return cmd
}

func (c *cli) openSignIn(page string) {
	c.say(text.T("Approve in your browser. If it does not open, go to:") + "\n\n  " + page + "\n")
	_ = desktop.Browse(page) // the address has just been shown
	c.say(text.T("Waiting. Press Ctrl+C to cancel."))
}

func (c *cli) signOut() *cobra.Command {
	return &cobra.Command{
		Use: "sign-out NAME", Short: text.T("End a remote server's sign-in"), Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			revoked, err := c.manager.SignOut(cmd.Context(), args[0])
			if err == nil {
				c.say(credential.SignedOutText(revoked))
			}
			return err
		},
	}
}

func (c *cli) renew() *cobra.Command {
	return &cobra.Command{
		Use: source.RenewCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var renewal credential.Renewal
			if json.NewDecoder(io.LimitReader(c.in, 2*credential.MaxToken)).Decode(&renewal) != nil {
				return notForPeople()
			}
			return json.NewEncoder(c.out).Encode(c.manager.Host.Tokens.Renew(cmd.Context(), renewal))
		},
	}
}
