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
	var options doctor.Options
	cmd := &cobra.Command{
		Use:   "doctor [--json] [--fix] [--yes] [--try] [--report] [--wait]",
		Short: text.T("Check every server in every AI app, and say what is wrong"),
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, out := cmd.Context(), c.out
			if asJSON || report { // all else is then for the person who watches
				c.out = c.err
			}
			now, err := c.check(ctx, options, wait || c.interactive(), !asJSON && !report && !fix && !yes)
			if (fix || yes) && err == nil {
				now, err = c.mend(ctx, options, now, fix, yes)
			}
			findings := now.Findings
			c.out = out
			switch {
			case asJSON:
				err = errors.Join(err, printJSON(c.out, struct {
					Findings []doctor.Finding `json:"findings"`
					Servers  []doctor.Verdict `json:"servers"`
				}{append([]doctor.Finding{}, findings...), append([]doctor.Verdict{}, now.Verdicts...)}))
			case report:
				whole, failed := doctor.Report(c.manager, findings)
				c.say(whole)
				err = errors.Join(err, failed)
			case fix || yes:
				for _, f := range findings {
					c.tell(f)
				}
				fallthrough
			default:
				c.sumUp(options, now, err == nil)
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
	flags.BoolVarP(&yes, "yes", "y", false, text.T("agree to downloads: to find a cause, and with --fix to mend it"))
	flags.BoolVar(&options.Requests, "try", false, text.T("also make one request to each server, with a tool that only reads"))
	flags.BoolVar(&report, "report", false, text.T("print a report to send, without tokens or your name"))
	flags.BoolVar(&wait, "wait", false, text.T("wait up to a minute for slow servers, as it does in a terminal"))
	return c.writesConfigs(cmd, nil)
}

func (c *cli) check(ctx context.Context, options doctor.Options, wait, tell bool) (now doctor.Progress, _ error) {
	for progress, err := range doctor.Check(ctx, c.manager, options) {
		for _, f := range progress.Findings {
			if tell && !slices.ContainsFunc(now.Findings, f.SameAs) {
				c.tell(f)
			}
		}
		now = progress
		if err != nil || progress.Answered() && !wait {
			return now, err
		}
	}
	return now, nil
}

// sumUp follows the findings.
func (c *cli) sumUp(options doctor.Options, now doctor.Progress, isWhole bool) {
	if !isWhole {
		return
	}
	if len(now.Findings) == 0 {
		c.say(text.T("%s.", now.AllClear()))
	}
	for _, v := range now.In(doctor.NotChecked) {
		c.say(text.T("Not checked: %s. %s", v.Name(), v.Reason))
	}
	if !options.Requests && len(now.Askable()) > 0 {
		c.say(text.T("No tool was called. If a server still fails in a chat, run: mcptray doctor --try"))
	}
}

func (c *cli) tell(f doctor.Finding) {
	if f.Remedy != nil {
		f.Fix = ""
	}
	lines := describe(&f.Problem)
	lines[0] = f.Headline()
	lines = slices.Insert(lines, 1, f.Evidence()...)
	switch {
	case f.Remedy != nil && f.Remedy.OnlyLooks:
		lines = append(lines, text.T("To find the cause, which downloads it again, run: mcptray doctor --yes"))
	case f.Remedy != nil:
		lines = append(lines, text.T("Fix: %s. Run: mcptray doctor --fix", f.Remedy.Label))
	}
	if f.NeedsHelp() {
		lines = append(lines, text.T("For a report to paste into a chat or send to its maker, run: mcptray doctor --report"))
	}
	c.say(strings.Join(lines, "\n  ") + "\n")
}

// mend applies the remedies that the user agrees to, and returns what a new check-up finds. Without fix, those are
// only the ones that look for a cause.
func (c *cli) mend(ctx context.Context, options doctor.Options, now doctor.Progress, fix, mayFetch bool) (doctor.Progress, error) {
	return doctor.Mender{
		Agree: func(f doctor.Finding) *doctor.Remedy {
			if !fix && !f.Remedy.OnlyLooks {
				return nil
			}
			return c.agreeTo(ctx, f, mayFetch)
		},
		Check: func() (doctor.Progress, error) { return c.check(ctx, options, true, false) },
		Apps:  c.manager.Apps.All,
		Apply: func(remedies []doctor.Remedy) error {
			result := doctor.Apply(ctx, c.manager, c.showProgress, remedies...)
			c.endProgress()
			_, err := c.finish(ctx, result)
			return err
		},
		Tell: func(review doctor.Review) {
			for _, note := range review.Notes {
				c.say(note + "\n")
			}
			if review.Kept != nil && review.Kept.ChangesApps() {
				c.say(text.T("Done. To take that back, run: mcptray undo") + "\n")
			}
		},
	}.Mend(now)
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
