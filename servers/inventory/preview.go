package inventory

import (
	"context"
	"errors"
	"slices"

	"mcptray/internal/health"
	"mcptray/internal/text"
	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
	"mcptray/servers/sheet"
)

// maxFaults is how many faults an answer names one by one.
const maxFaults = 10

// describeFaults names the first faults, and counts the rest.
func describeFaults(faults []*sheet.Fault) (lines []string) {
	for _, fault := range faults[:min(len(faults), maxFaults)] {
		lines = append(lines, fault.String())
	}
	if len(faults) > maxFaults {
		var rest sheet.List
		for _, fault := range faults[maxFaults:] {
			rest.Add(fault.Row)
		}
		lines = append(lines, text.T("There is more like that in %s.", rest))
	}
	return lines
}

// about says which sheet each note is about.
func about(schema *sheet.Schema, notes ...[]string) []string {
	all := slices.Concat(notes...)
	for i, note := range all {
		all[i] = text.Words(schema.Key) + " sheet. " + note
	}
	return all
}

// A sheetData is what is made of a sheet.
type sheetData interface {
	// findings are all that a person should know about how it was read.
	findings() []string
}

func previewOf[T sheetData](schema *sheet.Schema, build func(*sheet.Table) T) func(context.Context, kit.Config) kit.Preview {
	return func(ctx context.Context, cfg kit.Config) kit.Preview {
		file, err := fetch(ctx, cfg, cfg.Settings.Get(schema.Key))
		if failure, ok := errors.AsType[*toolerror.Error](err); ok { // its words are for a model
			problem := health.Invalid(text.T("The sheet could not be fetched."), text.T("Check its address, its token and your connection, then try again."))
			problem.Details = failure.Message
			return kit.Preview{Problem: problem}
		} else if err != nil {
			return kit.Preview{Problem: health.From(err)}
		}
		table, err := sheet.Read(ctx, schema, file, cfg.Settings, func(int) {})
		if err != nil {
			return kit.Preview{Problem: health.From(err), Picks: table.Picks}
		}
		return kit.Preview{Summary: text.Count(table.Len(), "It has one row.", "It has %d rows."), Notes: build(table).findings(), Picks: table.Picks}
	}
}
