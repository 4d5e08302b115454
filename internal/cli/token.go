package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"mcptray/internal/base/text"
	"mcptray/internal/setup/credential"
	"mcptray/internal/state/definition"
)

func (c *cli) token() *cobra.Command {
	cmd := &cobra.Command{
		Use: "token", Short: text.T("Put a server's token in the keychain, or check it"),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	var pasted credential.Pasted
	set := &cobra.Command{
		Use:   "set NAME [VARIABLE]",
		Short: text.T("Read a token from a pipe or a hidden prompt, save it, and restart the server"),
		Args:  cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.setToken(cmd, args, pasted)
		},
	}
	set.Flags().BoolVarP(&pasted.Agreed, "yes", "y", false,
		text.T("do not ask first, even to replace another account's token or to download Node.js"))
	set.Flags().StringVar(&pasted.Expires, "expires", "",
		text.T("when a Figma token expires, as a date or in days; by default the latest possible"))
	cmd.AddCommand(set, &cobra.Command{
		Use:   "check NAME",
		Short: text.T("Ask the service whether it accepts the saved token"),
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			token, err := c.manager.RecheckToken(cmd.Context(), args[0])
			if err == nil {
				c.say(text.T("The token is accepted. %s", token))
			}
			return err
		},
	}, &cobra.Command{
		Use:   "harmless NAME VARIABLE",
		Short: text.T("Say that a value in the keychain is no secret, so that it can be seen and set"),
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := c.manager.MarkHarmless(cmd.Context(), args[0], args[1])
			if err == nil {
				c.say(text.T("%s is now in plain text, among the server's settings.", args[1]))
			}
			return err
		},
	})
	return cmd
}

func (c *cli) setToken(cmd *cobra.Command, args []string, pasted credential.Pasted) error {
	name := args[0]
	variable, err := c.manager.TokenVariable(name, append(args, "")[1])
	if err != nil {
		return err
	}
	taker, _ := c.manager.TokenTaker(name)
	described := taker.Form.Token(variable)
	guided := described.Known() && c.interactive()
	if guided {
		c.explainToken(described)
	}
	prompt := text.T("Paste %s (it stays hidden), then press Enter: ", variable)
	pasted.Text, err = c.readHidden(cmd.Context(), prompt, credential.MaxToken)
	if err == nil && guided && described.Lifetime > 0 && pasted.Expires == "" {
		pasted.Expires, err = c.askExpiry(cmd.Context(), described)
	}
	if err != nil {
		return err
	}
	token, err := c.saveToken(cmd.Context(), name, variable, pasted)
	if err != nil {
		return err
	}
	server, err := c.manager.Status.Server(name)
	switch {
	case token.State == credential.Unchecked:
		c.say(text.T("Saved in your keychain, unchecked: %s could not be reached.", server.Form.Title))
	case token.Account != "":
		c.say(text.T("Saved in your keychain. The token belongs to %s.", token.Account))
	default:
		c.say(text.T("Saved in your keychain."))
	}
	c.suggestNext(server)
	return err
}

// askExpiry asks until the answer will do, so that a slip does not lose a token that was shown only once.
func (c *cli) askExpiry(ctx context.Context, t *definition.Token) (string, error) {
	latest, _ := credential.ReadExpiry(t, "", time.Now())
	for {
		answer, err := c.ask(ctx, text.T("When does it expire? [%s] ", latest.Format(time.DateOnly)))
		if err != nil {
			return "", err
		}
		if _, err = credential.ReadExpiry(t, answer, time.Now()); err == nil {
			return answer, nil
		}
		c.report(err)
	}
}

func (c *cli) explainToken(t *definition.Token) {
	if t.Page != "" {
		c.say(text.T("Open %s", t.Page))
	}
	c.say(t.Steps.String())
	for _, box := range t.Boxes {
		c.say(fmt.Sprintf("  %s, %s", box.Label, box.Why))
	}
}
