package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/apps"
)

func (c *cli) importEntries() *cobra.Command {
	var ids []string
	var yes, swap bool
	cmd := &cobra.Command{
		Use:   "import [NAME]... [--client ID]... [--swap] [--yes]",
		Short: text.T("List the servers that AI apps already have, and move their tokens to the keychain"),
		RunE: func(cmd *cobra.Command, names []string) error {
			found, err := c.manager.Apps.Find(ids...)
			if err != nil {
				return err
			}
			var actions []apps.Action
			for _, app := range found {
				app.Entries = slices.DeleteFunc(slices.Clone(app.Entries), func(e apps.Entry) bool {
					return e.Server != "" || len(names) > 0 && !slices.Contains(names, e.Name)
				})
				actions = append(actions, app.Imports(swap)...)
				if app.Problem != nil {
					err = errors.Join(err, app.Problem)
				} else if len(app.Entries) > 0 {
					c.listEntries(app, swap)
				}
			}
			switch {
			case len(actions) > 0:
				success := text.Count(len(actions), "Imported 1 server.", "Imported %d servers.")
				success += " " + text.T("Restart your AI apps to load that. To take it back, run: mcptray undo")
				err = errors.Join(err, c.agreeAndDo(cmd.Context(), yes, text.T("Import them? [y/N] "), success, actions))
				c.manager.AskImported(cmd.Context())
				c.showLacking()
				return errors.Join(err, c.showNotices(cmd.Context()))
			case len(names) > 0:
				return errors.Join(err, health.Invalid(text.T("No AI app has a server of that name that can be imported."),
					text.T("For the list, run: mcptray import")))
			}
			c.say(text.T("There is nothing to import."))
			return err
		},
	}
	yesFlag(cmd, &yes)
	cmd.Flags().BoolVar(&swap, "swap", false,
		text.T("use the built-in servers in the place of Framelink and the official filesystem and memory servers"))
	return c.writesConfigs(cmd, &ids)
}

func (c *cli) listEntries(app apps.App, swap bool) {
	c.say(app.Name)
	for _, e := range app.Entries {
		lines := []string{"  " + e.Name + ": " + e.Starts}
		if len(e.Exposed) > 0 {
			lines = append(lines, text.T("Exposed in plain text: %s", text.List(e.Exposed)))
		}
		if e.Note != "" {
			lines = append(lines, e.Note)
		}
		switch {
		case e.Obstacle != "":
			lines = append(lines, text.T("It is left alone. %s", e.Obstacle))
		case e.Swap != "" && swap:
			lines = append(lines, text.T("The built-in %s takes its place.", e.Swap))
		case e.Swap != "":
			lines = append(lines, text.T("With --swap, the built-in %s takes its place, and needs no Node.", e.Swap))
		}
		c.say(strings.Join(lines, "\n      "))
	}
}

// showNotices tells once what the window would show until it is dismissed.
func (c *cli) showNotices(ctx context.Context) (err error) {
	found, _ := c.manager.Apps.Find()
	for _, app := range found {
		for _, notice := range app.Notices {
			c.say(strings.Join(describe(&notice), "\n"))
		}
		if len(app.Notices) > 0 {
			err = errors.Join(err, c.manager.Apps.Dismiss(ctx, app.ID))
		}
	}
	return err
}

// showLacking names, once each, the runtimes that servers need and the computer lacks, and each sign-in to come.
func (c *cli) showLacking() {
	state, _ := c.manager.Status.State() // the import has said what is wrong with that
	var told []string
	for _, server := range state.Servers {
		if p := server.Problem; p != nil && p.Runtime != "" && !slices.Contains(told, p.Runtime) {
			told = append(told, p.Runtime)
			c.say(strings.Join(describe(p), "\n"))
		} else if p != nil && p.Code == health.SignInNeeded {
			c.suggestNext(server)
		}
	}
}
