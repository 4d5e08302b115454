package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/text"
	"mcptray/servers"
)

func (c *cli) add() *cobra.Command {
	var kind string
	var settings []string
	cmd := &cobra.Command{
		Use:     "add NAME [--set KEY=VALUE]... [-- COMMAND [ARG]...]",
		Short:   text.T("Add a built-in server, or any other by its command"),
		Long:    text.T("Add a built-in server, or any other by its command.\n\nBuilt in:") + gallery(),
		Example: "  mcptray add figma\n  mcptray add files --set folders=~/Documents --set folders=~/Desktop\n  mcptray add notes --set LOG_LEVEL=info -- npx -y @example/notes-mcp",
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash == 1 && len(args) > 1 || dash < 0 && len(args) == 1 {
				return nil
			}
			return errors.New(text.T("give one name, and a command only after --"))
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			values, err := pairs(settings)
			if err == nil {
				err = c.manager.Add(cmd.Context(), manager.NewServer{Name: args[0], Kind: kind, Command: args[1:], Settings: values})
			}
			if err != nil {
				return err
			}
			server, err := c.manager.Server(args[0])
			c.say(text.T("Added %s.", server.Title))
			if d := server.Description; d != nil && d.Notice != "" {
				c.say(d.Notice.String())
			}
			c.suggestNext(server)
			return err
		},
	}
	cmd.Flags().StringVar(&kind, "kind", "", text.T("the built-in server to add under NAME"))
	cmd.Flags().StringArrayVar(&settings, "set", nil, text.T("a setting, or a command's environment variable; repeat the key for a list"))
	return cmd
}

func gallery() string {
	var out strings.Builder
	for _, d := range servers.Bundled {
		out.WriteString("\n  " + d.Kind + "  " + text.T("%s Settings: %s.", d.Summary, d.Keys()))
	}
	return out.String()
}

func (c *cli) suggestNext(server manager.Server) {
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
			if !yes {
				answer, err := c.ask(cmd.Context(), text.T("Remove %s from your AI apps, and delete its tokens, logs and kept copies? [y/N] ", title))
				if err != nil || !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
					return health.Invalid(text.T("Nothing was removed."), text.T("Answer y, or add --yes, to remove it."))
				}
			}
			if err := c.manager.Remove(cmd.Context(), args[0]); err != nil {
				return err
			}
			c.say(text.T("Removed %s.", title))
			return nil
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, text.T("do not ask first"))
	return cmd
}
