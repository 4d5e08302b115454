package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

func (c *cli) suggestNext(server manager.Server) {
	if len(server.Sources()) > 0 {
		c.say(text.T("To see how its sheets are read, run: mcptray columns %s", server.Name))
	}
	if server.Problem != nil {
		c.say(strings.Join(describe(server.Problem), "\n"))
	} else if server.Status == manager.NotConnected {
		c.say(text.T("To use it in your AI apps, run: mcptray connect %s", server.Name))
	}
}

func (c *cli) set() *cobra.Command {
	return &cobra.Command{
		Use:   "set NAME KEY=VALUE...",
		Short: text.T("Change settings, and restart the server; an empty value removes one"),
		Args:  cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			values, err := pairs(args[1:])
			if err == nil {
				err = c.manager.Set(cmd.Context(), args[0], values)
			}
			if err != nil {
				return err
			}
			server, err := c.manager.Server(args[0])
			c.say(text.T("Saved."))
			c.suggestNext(server)
			return err
		},
	}
}

func (c *cli) remove() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "remove NAME",
		Short: text.T("Remove a server, with its entries in AI apps and its tokens"),
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			title, err := c.manager.Title(args[0])
			if err != nil {
				return err
			}
			if !yes && !c.agrees(cmd.Context(), text.T("Remove %s from your AI apps, and delete its tokens, its logs and all that it has kept? [y/N] ", title)) {
				return health.Invalid(text.T("Nothing was removed."), text.T("Answer y, or add --yes, to remove it."))
			}
			return c.agreeAndDo(cmd.Context(), true, "", text.T("Removed %s.", title), []manager.Action{{Verb: store.Remove, Name: args[0]}})
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, text.T("do not ask first"))
	return c.writesConfigs(cmd, nil)
}
