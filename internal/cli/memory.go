package cli

import (
	"github.com/spf13/cobra"

	"mcptray/internal/base/text"
	"mcptray/internal/manager"
	"mcptray/servers/memory"
)

func (c *cli) memory() *cobra.Command {
	var name string
	cmd := &cobra.Command{Use: "memory", Short: text.T("Export or import what the built-in Memory remembers")}
	cmd.PersistentFlags().StringVar(&name, "server", memory.Kind, text.T("the server's name"))
	cmd.AddCommand(&cobra.Command{
		Use:   "export FILE",
		Short: text.T("Save it as memory.jsonl, or to read as memory.txt"),
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := c.manager.ExportMemory(cmd.Context(), name, args[0], manager.MemoryFormatOf(args[0]))
			if err == nil {
				c.say(text.T("Saved as %s.", args[0]))
			}
			return err
		},
	}, &cobra.Command{
		Use:   "import FILE",
		Short: text.T("Add what a memory.jsonl holds"),
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			outcome, err := c.manager.ImportMemory(cmd.Context(), name, args[0])
			if err == nil {
				c.say(outcome)
			}
			return err
		},
	})
	return cmd
}
