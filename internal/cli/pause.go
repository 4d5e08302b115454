package cli

import (
	"github.com/spf13/cobra"

	"mcptray/internal/base/text"
)

func (c *cli) pause() *cobra.Command {
	return c.pausing("pause NAME", text.T("Stop a server until it is resumed; AI apps stay connected"), true)
}

func (c *cli) resume() *cobra.Command {
	return c.pausing("resume NAME", text.T("Let a paused server run again"), false)
}

func (c *cli) pausing(use, short string, paused bool) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.manager.Pause(cmd.Context(), args[0], paused); err != nil {
				return err
			}
			server, err := c.manager.Status.Server(args[0])
			c.say(text.T("%s: %s", server.Title, server.StatusText()))
			return err
		},
	}
}
