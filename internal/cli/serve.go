package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

func (c *cli) run() *cobra.Command {
	var client string
	cmd := &cobra.Command{
		Use: "run NAME", Short: text.T("Run a server behind the launcher; this is what AI apps start"), Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if client != "" && !store.ValidName(client) {
				return health.Invalid(text.T("%q cannot be an AI app's id.", client), text.T("Use lower-case letters, digits and hyphens."))
			}
			// A client that has gone must not end the launcher before it has ended the server.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			in, restore := polled(c.in)
			defer restore()
			c.manager.Run(cmd.Context(), args[0], client, in, c.out, c.err)
			return nil
		},
	}
	cmd.Flags().StringVar(&client, "client", "", text.T("the id of the AI app that starts it"))
	return cmd
}

func (c *cli) serve() *cobra.Command {
	var settings []string
	serving := manager.Serving{Version: c.version, Out: c.out, Err: c.err}
	cmd := &cobra.Command{
		Use: "serve KIND", Short: text.T("Run a built-in server on stdio, with its token from the environment"), Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			serving.Kind = args[0]
			if serving.Settings, err = pairs(settings); err != nil {
				return err
			}
			in, restore := polled(c.in)
			defer restore()
			serving.In = in
			return manager.Serve(cmd.Context(), serving)
		},
	}
	cmd.Flags().StringArrayVar(&settings, "set", nil, text.T("a setting; repeat the key for a list"))
	cmd.Flags().StringVar(&serving.DataDir, "data", "", text.T("the folder for its caches, jobs and replaced files"))
	return cmd
}

func (c *cli) bridge() *cobra.Command {
	return &cobra.Command{
		Use: "bridge", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, restore := polled(c.in)
			defer restore()
			return manager.Bridge(cmd.Context(), in, c.out)
		},
	}
}
