package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"mcptray/internal/text"
	"mcptray/internal/toolerror"
)

func (c *cli) call() *cobra.Command {
	return &cobra.Command{
		Use:     "call NAME [TOOL [KEY=VALUE]...]",
		Short:   text.T("List a server's tools, or call one"),
		Example: "  mcptray call files\n  mcptray call files read_text_file path=notes.txt head=5",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				tools, err := c.manager.Tools(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				return c.printTools(tools)
			}
			arguments, err := pairs(args[2:])
			if err != nil {
				return err
			}
			result, err := c.manager.Call(cmd.Context(), args[0], args[1], arguments)
			if err != nil {
				return err
			}
			return c.printResult(result)
		},
	}
}

func (c *cli) printTools(tools []*mcp.Tool) error {
	table := tabwriter.NewWriter(c.out, 0, 0, 3, ' ', 0)
	for _, tool := range tools {
		summary, _, _ := strings.Cut(strings.Join(strings.Fields(tool.Description), " "), ". ")
		_, _ = fmt.Fprintf(table, "%s\t%s\n", tool.Name, strings.TrimSuffix(summary, ".")) // Flush reports errors
	}
	return table.Flush()
}

func (c *cli) printResult(result *mcp.CallToolResult) error {
	var parts []string
	for _, content := range result.Content {
		if plain, ok := content.(*mcp.TextContent); ok {
			parts = append(parts, strings.TrimSuffix(plain.Text, "\n"))
		} else if encoded, err := json.Marshal(content); err == nil {
			parts = append(parts, string(encoded))
		}
	}
	if encoded, err := json.Marshal(result.StructuredContent); len(parts) == 0 && result.StructuredContent != nil && err == nil {
		parts = append(parts, string(encoded))
	}
	output := strings.Join(parts, "\n")
	if !result.IsError {
		c.say(output)
		return nil
	}
	if e := toolerror.Parse(output); e != nil {
		output = fmt.Sprintf("%s (%s)", e.Message, e.Code)
	}
	_, _ = fmt.Fprintln(c.err, output)
	return errReported
}
