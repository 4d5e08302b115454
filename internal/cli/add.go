package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcptray/internal/health"
	"mcptray/internal/manager"
	"mcptray/internal/text"
	"mcptray/servers"
)

func (c *cli) add() *cobra.Command {
	var n manager.NewServer
	var settings []string
	var paste, yes bool
	cmd := &cobra.Command{
		Use:   "add NAME [--set KEY=VALUE]... [--paste | --url URL | -- COMMAND [ARG]...]",
		Short: text.T("Add a server from the gallery, or any other by its set-up text, address or command"),
		Long:  text.T("Add a server from the gallery, or any other by its set-up text, address or command.") + gallery(),
		Example: `  mcptray add figma
  mcptray add files --set folders=~/Documents --set folders=~/Desktop
  mcptray add notes --paste
  mcptray add wiki --url https://mcp.example.com/mcp
  mcptray add notes --set LOG_LEVEL=info -- npx -y @example/notes-mcp --api-key YOUR_KEY`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash == 1 && len(args) > 1 || dash < 0 && len(args) == 1 {
				return nil
			}
			return errors.New(text.T("give one name, and a command only after --"))
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			n.Name, n.Command, n.Progress = args[0], args[1:], c.showProgress
			if n.Settings, err = pairs(settings); err == nil && paste {
				err = c.paste(cmd.Context(), &n, yes)
			}
			if err == nil {
				err = c.manager.Add(cmd.Context(), n)
				c.endProgress()
			}
			if err != nil {
				return err
			}
			server, err := c.manager.Server(n.Name)
			if c.say(text.T("Added %s.", server.Title)); server.Package != nil {
				c.say(text.T("It is %s %s, and stays at that version until you update it.", server.Package.Name, server.Package.Version))
			}
			if d := server.Description; d != nil && d.Notice != "" {
				c.say(d.Notice.String())
			}
			c.suggestNext(server)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&n.Kind, "kind", "", text.T("the server from the gallery to add under NAME"))
	flags.StringArrayVar(&settings, "set", nil, text.T("a setting, a command's environment variable, or a placeholder's value; repeat the key for a list"))
	flags.BoolVar(&paste, "paste", false, text.T("read the set-up text from a server's instructions, from a prompt or a pipe"))
	flags.BoolVarP(&yes, "yes", "y", false, text.T("with --paste, do not ask first"))
	flags.StringVar(&n.URL, "url", "", text.T("the address of a remote server"))
	flags.StringArrayVar(&n.Headers, "header", nil, text.T("a header for it, such as 'X-Api-Key: YOUR_KEY'; the token itself comes later"))
	return cmd
}

func gallery() string {
	var out strings.Builder
	out.WriteString("\n\n" + text.T("Built in:"))
	for _, d := range servers.Bundled {
		fmt.Fprintf(&out, "\n  %-11s %s", d.Kind, text.T("%s Settings: %s.", d.Summary, d.Keys()))
	}
	out.WriteString("\n\n" + text.T("Other people's:"))
	for _, l := range servers.Catalogue {
		fmt.Fprintf(&out, "\n  %-11s %s", l.Kind, text.T("%s By %s.", l.Summary, l.Maker))
	}
	return out.String()
}

// paste reads a server's set-up text into n, shows what it would run, and asks for consent.
func (c *cli) paste(ctx context.Context, n *manager.NewServer, yes bool) error {
	pasted, err := c.readHidden(ctx, text.T("Paste the set-up text (it stays hidden), then press Enter: "), manager.MaxSnippet)
	if err != nil {
		return err
	}
	drafts, err := manager.Read(pasted)
	if err == nil {
		n.Draft, err = choose(drafts, n.Name)
	}
	if err == nil {
		err = c.fillBlanks(ctx, n, c.interactive())
	}
	if err != nil {
		return err
	}
	plan := c.manager.Plan(*n.Draft, n.Answers)
	c.say(plan.Summary + "\n\n  " + strings.Join(plan.Lines, "\n  ") + "\n")
	if !yes && (!c.interactive() || !c.agrees(ctx, text.T("Add it? [y/N] "))) {
		return health.Invalid(text.T("Nothing was added or run."), text.T("If you trust it, answer y, or add --yes."))
	}
	return nil
}

// choose takes the first draft with the given name, or the first if they all have one name.
func choose(drafts []manager.Draft, name string) (*manager.Draft, error) {
	var names []string
	for _, d := range drafts {
		names = append(names, d.Name())
	}
	i := slices.Index(names, name)
	if names = slices.Compact(slices.Sorted(slices.Values(names))); i < 0 && len(names) > 1 {
		return nil, health.Invalid(text.T("That text has several servers: %s.", text.List(names)), text.T("Give one of those as the name, or paste only its part."))
	}
	return &drafts[max(0, i)], nil
}

// fillBlanks takes each placeholder's value from the settings, or else asks for it.
func (c *cli) fillBlanks(ctx context.Context, n *manager.NewServer, ask bool) (err error) {
	n.Answers = map[string]string{}
	for _, blank := range n.Draft.Blanks {
		switch _, given := n.Settings[blank.Variable]; {
		case given && !blank.Secret:
			n.Answers[blank.Variable] = n.Settings.Get(blank.Variable)
			delete(n.Settings, blank.Variable)
		case !ask || blank.Value != "":
		case blank.Secret:
			n.Answers[blank.Variable], err = c.readHidden(ctx, text.T("Paste %s (it stays hidden), or press Enter to do that later: ", blank.Variable), manager.MaxToken)
		default:
			n.Answers[blank.Variable], err = c.ask(ctx, text.T("What goes in the place of %q? ", blank.Sample))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
