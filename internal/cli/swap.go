package cli

import (
	"github.com/spf13/cobra"

	"mcptray/internal/base/text"
)

func (c *cli) swap() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "swap NAME [--undo]",
		Short: text.T("Use a built-in or a hosted server in the place of one from npm"),
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			swap := c.manager.Apps.SwapServer
			if undo {
				swap = c.manager.Apps.UnswapServer
			}
			result, err := swap(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			c.say(result.Summary)
			for _, warning := range result.Warnings {
				c.say(warning)
			}
			if server, _ := c.manager.Status.Server(args[0]); server.URL != "" {
				c.suggestNext(server)
			}
			if !undo {
				c.say(text.T("To take it back, run: mcptray swap %s --undo", args[0]))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, text.T("go back to the earlier server"))
	return cmd
}
