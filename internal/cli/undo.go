package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/text"
)

func (c *cli) undo() *cobra.Command {
	var ids []string
	return c.writesConfigs(&cobra.Command{
		Use: "undo [--client ID]...", Short: text.T("Take back the last change to AI apps' files, or one that is pending"), Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			apps, err := c.manager.Apps(ids...)
			if err != nil {
				return err
			}
			for _, app := range apps {
				if len(app.Pending) > 0 {
					c.say(text.T("Cancelled what was waiting for %s to quit.", app.Name))
					return c.manager.CancelPending(cmd.Context(), app.ID)
				}
			}
			var actions []manager.Action
			var undone []string
			for _, u := range manager.LastBatch(apps) {
				actions, undone = append(actions, u.Action), append(undone, text.T("Undone in %s: %s.", manager.AppName(u.Client), u))
			}
			if len(actions) == 0 {
				return health.Invalid(text.T("There is nothing to undo."), text.T("Only changes to AI apps' files can be undone."))
			}
			return c.agreeAndDo(cmd.Context(), true, "", strings.Join(undone, "\n"), actions)
		},
	}, &ids)
}

func (c *cli) uninstall() *cobra.Command {
	var yes, purge bool
	cmd := &cobra.Command{
		Use: "uninstall [--yes] [--purge]", Short: text.T("Take MCP Tray out of every AI app, and put imported servers back"), Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			plan := c.manager.PlanUninstall()
			success := text.T("No AI app uses MCP Tray now. Its servers and tokens are kept; --purge deletes them too.")
			if purge {
				plan.Steps, success = append(plan.Steps, text.T("All of MCP Tray's servers, tokens, logs, data and backups are deleted for good.")), text.T("No AI app uses MCP Tray now.")
			}
			for _, step := range plan.Steps {
				c.say(step)
			}
			if err := c.agreeAndDo(cmd.Context(), yes || len(plan.Steps) == 0, text.T("Go ahead? [y/N] "), success, plan.Actions); err != nil {
				return err
			}
			if err := c.manager.SetStartAtLogin(false); err != nil || !purge {
				return err
			}
			if err := c.manager.CloseWindow(cmd.Context()); err != nil { // or it would store things again
				return err
			}
			return c.manager.Purge(cmd.Context())
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, text.T("do not ask first"))
	cmd.Flags().BoolVar(&purge, "purge", false, text.T("also delete its tokens and ~/.mcptray"))
	return c.writesConfigs(cmd, nil)
}

func (c *cli) quit() *cobra.Command {
	return &cobra.Command{
		Use: "quit", Short: text.T("Quit the window and the tray icon; connections keep working"), Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.manager.CloseWindow(cmd.Context()) },
	}
}
