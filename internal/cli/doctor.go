package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/doctor"
)

func (c *cli) doctor() *cobra.Command {
	var asJSON, fix, report, wait, yes bool
	cmd := &cobra.Command{
		Use:   "doctor [--json] [--fix [--yes]] [--report] [--wait]",
		Short: text.T("Check every server in every AI app, and say what is wrong"),
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, out := cmd.Context(), c.out
			if asJSON || report { // all else is then for the person who watches
				c.out = c.err
			}
			findings, err := c.check(ctx, wait || c.interactive(), !asJSON && !report && !fix)
			if fix && err == nil {
				findings, err = c.mend(ctx, findings, wait, yes)
			}
			c.out = out
			switch {
			case asJSON:
				err = errors.Join(err, printJSON(c.out, struct {
					Findings []doctor.Finding `json:"findings"`
				}{append([]doctor.Finding{}, findings...)}))
			case report:
				whole, failed := doctor.Report(c.manager, findings)
				c.say(whole)
				err = errors.Join(err, failed)
			case len(findings) == 0 && err == nil:
				c.say(text.T("Everything works."))
			case fix:
				for _, f := range findings {
					c.tell(f)
				}
			}
			if len(findings) > 0 {
				return errors.Join(err, errReported)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&asJSON, "json", false, text.T("print JSON"))
	flags.BoolVar(&fix, "fix", false, text.T("apply the fixes, and check again"))
	flags.BoolVarP(&yes, "yes", "y", false, text.T("agree to downloading Node.js or Python"))
	flags.BoolVar(&report, "report", false, text.T("print a report to send, without tokens or your name"))
	flags.BoolVar(&wait, "wait", false, text.T("wait up to a minute for slow servers, as it does in a terminal"))
	return c.writesConfigs(cmd, nil)
}

func (c *cli) check(ctx context.Context, wait, tell bool) (findings []doctor.Finding, _ error) {
	for progress, err := range doctor.Check(ctx, c.manager) {
		for _, f := range progress.Findings {
			if tell && !slices.ContainsFunc(findings, f.SameAs) {
				c.tell(f)
			}
		}
		findings = progress.Findings
		if err != nil || progress.Answered() && !wait {
			return findings, err
		}
	}
	return findings, nil
}

func (c *cli) tell(f doctor.Finding) {
	if f.Remedy != nil {
		f.Fix = ""
	}
	lines := describe(&f.Problem)
	lines[0] = f.Headline()
	if f.Changed != "" {
		lines = slices.Insert(lines, 1, f.Changed)
	}
	if f.Remedy != nil {
		lines = append(lines, text.T("Fix: %s. Run: mcptray doctor --fix", f.Remedy.Label))
	}
	c.say(strings.Join(lines, "\n  ") + "\n")
}

// mend applies the remedies that the user agrees to, and returns what a new check-up finds.
func (c *cli) mend(ctx context.Context, findings []doctor.Finding, wait, mayFetch bool) ([]doctor.Finding, error) {
	return doctor.Mender{
		Agree: func(f doctor.Finding) *doctor.Remedy { return c.agreeTo(ctx, f, mayFetch) },
		Check: func() ([]doctor.Finding, error) { return c.check(ctx, wait, false) },
		Apply: func(remedies []doctor.Remedy) error {
			result := doctor.Apply(ctx, c.manager, c.showProgress, remedies...)
			c.endProgress()
			done, err := c.finish(ctx, result)
			if done && len(result.Done)+len(result.Blocked) > 0 {
				c.say(text.T("Done. To take that back, run: mcptray undo") + "\n")
			}
			return err
		},
	}.Mend(findings)
}

// agreeTo shows a finding's remedy, and asks what it needs to. It gives nil if the user declines.
func (c *cli) agreeTo(ctx context.Context, f doctor.Finding, mayFetch bool) *doctor.Remedy {
	c.say(f.Message + "\n  " + strings.ReplaceAll(f.Remedy.Change, "\n", "\n  "))
	if q := f.Remedy.Question; q != nil {
		answer, _ := c.ask(ctx, text.T("%s, or Enter to skip: ", q.Label))
		// A "y" from habit must not name a package to run.
		if slices.Contains([]string{"", "y", "yes", "n", "no"}, strings.ToLower(answer)) {
			return nil
		}
		return q.Answered(answer)
	}
	allowed := f.Code == health.ClientNotRestarted && c.restartApp
	mustAsk := f.Remedy.Asks && !allowed || f.Remedy.Downloads && !mayFetch
	if mustAsk && !c.agrees(ctx, text.T("Go ahead? [y/N] ")) {
		return nil
	}
	return f.Remedy
}
