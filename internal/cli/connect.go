package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"mcptray/clientconfig"
	"mcptray/internal/manager"
	"mcptray/internal/text"
)

func (c *cli) connect() *cobra.Command {
	return c.forApps("connect", text.T("Give AI apps an entry for a server"), func(ctx context.Context, name string, app clientconfig.Client) error {
		if err := c.manager.Connect(ctx, name, app.ID); err != nil {
			return err
		}
		server, err := c.manager.Server(name)
		if i := slices.IndexFunc(server.Connections, func(c manager.Connection) bool { return c.App == app.ID }); i >= 0 {
			c.say(text.T("%s is in %s. %s.", server.Title, app.Name, server.Connections[i]))
		}
		return err
	})
}

func (c *cli) disconnect() *cobra.Command {
	return c.forApps("disconnect", text.T("Take a server's entry out of AI apps"), func(ctx context.Context, name string, app clientconfig.Client) error {
		err := c.manager.Disconnect(ctx, name, app.ID)
		if err == nil {
			c.say(text.T("Disconnected from %s.", app.Name))
		}
		return err
	})
}

// forApps makes a command that acts on each chosen AI app. One that fails does not stop the others.
func (c *cli) forApps(use, short string, act func(ctx context.Context, name string, app clientconfig.Client) error) *cobra.Command {
	var ids []string
	cmd := &cobra.Command{
		Use: use + " NAME [--client ID]...", Short: short, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := c.manager.Title(args[0]); err != nil {
				return err
			}
			apps, err := c.manager.Clients(ids...)
			errs := []error{err}
			for _, app := range apps {
				errs = append(errs, act(cmd.Context(), args[0], app))
			}
			return errors.Join(errs...)
		},
	}
	cmd.Flags().StringSliceVar(&ids, "client", nil, text.T("claude-desktop or cursor (default: every app found)"))
	return cmd
}
