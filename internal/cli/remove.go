package cli

import (
	"github.com/spf13/cobra"

	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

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
	yesFlag(cmd, &yes)
	return c.writesConfigs(cmd, nil)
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
	yesFlag(cmd, &yes)
	cmd.Flags().BoolVar(&purge, "purge", false, text.T("also delete its tokens and ~/.mcptray"))
	return c.writesConfigs(cmd, nil)
}
