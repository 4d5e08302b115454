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
