package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"mcptray/internal/manager"
	"mcptray/internal/text"
	"mcptray/servers/kit"
)

func (c *cli) token() *cobra.Command {
	cmd := &cobra.Command{
		Use: "token", Short: text.T("Put a server's token in the keychain, or check it"),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "set NAME [VARIABLE]",
		Short: text.T("Read a token from a pipe or a hidden prompt, save it, and restart the server"),
		Args:  cobra.RangeArgs(1, 2),
		RunE:  c.setToken,
	}, &cobra.Command{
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
	})
	return cmd
}

func (c *cli) setToken(cmd *cobra.Command, args []string) error {
	name := args[0]
	variable, err := c.manager.TokenVariable(name, append(args, "")[1])
	if err != nil {
		return err
	}
	if server, _ := c.manager.Server(name); server.Description != nil && c.interactive() {
		c.explainToken(server.Description.Token)
	}
	pasted, err := c.readSecret(cmd.Context(), text.T("Paste the token (it stays hidden), then press Enter: "))
	if err != nil {
		return err
	}
	token, err := c.manager.SetToken(cmd.Context(), name, variable, pasted)
	if err != nil {
		return err
	}
	server, err := c.manager.Server(name)
	switch {
	case token.State == manager.TokenUnchecked:
		c.say(text.T("Saved in your keychain, unchecked: %s could not be reached.", server.Description.Title))
	case token.Account != "":
		c.say(text.T("Saved in your keychain. The token belongs to %s.", token.Account))
	default:
		c.say(text.T("Saved in your keychain."))
	}
	c.suggestNext(server)
	return err
}

func (c *cli) explainToken(t *kit.Token) {
	c.say(text.T("Make a token at %s", t.Page))
	c.say(t.Steps.String())
	for _, box := range t.Boxes {
		c.say(fmt.Sprintf("  %s, %s", box.Label, box.Why))
	}
}
