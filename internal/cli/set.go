package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcptray/internal/base/health"
	"mcptray/internal/base/redact"
	"mcptray/internal/base/text"
)

func (c *cli) set() *cobra.Command {
	var keepRunning bool
	var title string
	cmd := &cobra.Command{
		Use:   "set NAME [KEY=VALUE]... [-- COMMAND [ARG]...]",
		Short: text.T("Change settings, and restart the server; an empty value removes one"),
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().NFlag() > 0 { // a flag may be all that is set
				return cobra.MinimumNArgs(1)(cmd, args)
			}
			return cobra.MinimumNArgs(2)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			dash := len(args)
			if cmd.ArgsLenAtDash() > 0 {
				dash = cmd.ArgsLenAtDash()
			}
			values, err := pairs(args[1:dash])
			if err == nil && cmd.Flags().Changed("title") {
				err = c.manager.SetTitle(cmd.Context(), args[0], title)
			}
			if err == nil && len(values) > 0 {
				err = c.manager.Set(cmd.Context(), args[0], values)
			}
			if err == nil && dash < len(args) {
				err = c.editStart(cmd.Context(), args[0], args[dash:])
			}
			if err == nil && cmd.Flags().Changed("keep-running") {
				err = c.manager.KeepRunning(cmd.Context(), args[0], keepRunning)
			}
			if err != nil {
				return err
			}
			server, err := c.manager.Status.Server(args[0])
			c.say(text.T("Saved."))
			c.suggestNext(server)
			return err
		},
	}
	cmd.Flags().BoolVar(&keepRunning, "keep-running", false, text.T("start it with the AI app, and never let it sleep"))
	cmd.Flags().StringVar(&title, "title", "", text.T("what people and models call it, such as 'Work Figma'; its name stays"))
	return cmd
}

// editStart takes a whole command, or for an installed package only its arguments.
func (c *cli) editStart(ctx context.Context, name string, words []string) error {
	start, err := c.manager.Start(name)
	if err != nil {
		return err
	}
	start.Words = words
	defer c.endProgress()
	return c.manager.EditStart(ctx, name, start, c.showProgress)
}

// pairs reads KEY=VALUE arguments. A key may come more than once.
func pairs(args []string) (map[string][]string, error) {
	values := map[string][]string{}
	for _, arg := range args {
		key, value, ok := strings.Cut(arg, "=")
		if !ok || key == "" {
			return nil, health.Invalid(text.T("%q is not of the form KEY=VALUE.", redact.MaskShapes(arg)),
				text.T("Put an equals sign between the two, with no spaces around it."))
		}
		values[key] = append(values[key], value)
	}
	return values, nil
}
