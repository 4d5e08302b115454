package cli

import (
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/servers/kit"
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
	cmd := &cobra.Command{
		Use: "serve KIND", Short: text.T("Run a built-in server on stdio, with its token from the environment"), Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			d, err := manager.Bundled(args[0])
			if err != nil {
				return err
			}
			var cfg kit.Config
			if cfg.Settings, err = pairs(settings); err != nil {
				return err
			}
			if cfg.Settings, err = d.Clean(cfg.Settings); err != nil {
				return err
			}
			if d.Token != nil {
				cfg.Token = strings.TrimSpace(os.Getenv(d.Token.Variable))
			}
			err = kit.NewServer(d, cfg, c.version, c.err).Serve(cmd.Context(), &mcp.StdioTransport{})
			if cmd.Context().Err() != nil {
				return nil //nolint:nilerr // A signal is a normal way to end.
			}
			return err
		},
	}
	cmd.Flags().StringArrayVar(&settings, "set", nil, text.T("a setting; repeat the key for a list"))
	return cmd
}
