package sheet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/state/definition"
	"mcptray/servers/internal/office"
)

// exact follows a number that Excel stored as one, and comes before the unit in its format.
const exact = "\x00"

// findInWorkbook finds the worksheet: the one that was chosen, or else the only one that fits.
func (r *reader) findInWorkbook(ctx context.Context, file []byte) (header, error) {
	book, err := office.OpenWorkbook(ctx, bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return header{}, damaged(ctx, err)
	}
	setting, given := tabSetting, r.given(tabSetting.Key)
	var best header
	var tabs []definition.Answer
	var fitting []header
	for _, tab := range book.Sheets {
		chosen := strings.EqualFold(strings.TrimSpace(tab.Name), given)
		if tab.Hidden && !chosen {
			continue
		}
		tabs = append(tabs, definition.Answer{Value: tab.Name, Label: tab.Name})
		if given != "" && !chosen {
			continue
		}
		merges, err := book.Merges(ctx, tab)
		if err != nil {
			return header{}, damaged(ctx, err)
		}
		h, err := r.findHeader(worksheet(ctx, book, tab, merges))
		if err != nil {
			return header{}, err
		}
		if h.beats(best) {
			best = h
		}
		if r.complete(h) {
			fitting = append(fitting, h)
		}
	}
	named := slices.DeleteFunc(slices.Clone(fitting), func(h header) bool {
		name := strings.ToLower(h.grid.name)
		return !slices.ContainsFunc(r.schema.Tabs, func(word string) bool { return strings.Contains(name, word) })
	})
	switch {
	case given != "" && best.row == 0:
		best, err = header{}, r.undecided(setting.Key, text.T("It has no worksheet named “%s” with a table in it.", given))
	case best.row == 0:
		return best, noTable()
	case len(fitting) == 1:
		best = fitting[0]
	case len(named) == 1:
		best = named[0]
	case len(fitting) > 1:
		var names []string
		for _, h := range fitting {
			names = append(names, h.grid.name)
		}
		best, err = header{}, r.undecided(setting.Key, text.T("Several worksheets could be the right one: %s.",
			text.List(names)))
	}
	if len(tabs) > 1 || given != "" {
		r.offer(setting, best.grid.name, "", tabs...)
	}
	return best, err
}

func worksheet(ctx context.Context, book *office.Workbook, tab office.Sheet, merges []office.Merge) grid {
	slices.SortFunc(merges, func(a, b office.Merge) int { return a.Top - b.Top })
	return grid{name: tab.Name, rows: func(visit visitor) error {
		var texts []string
		var stopped error
		whole := &unmerger{waiting: merges, visit: visit}
		err := book.Rows(ctx, tab, func(number int, cells []office.Cell) error {
			texts = texts[:0]
			for _, cell := range cells {
				if cell.Number {
					cell.Text += exact + cell.Unit
				}
				texts = append(texts, cell.Text)
			}
			if filled(texts) > 0 {
				stopped = whole.row(number, texts)
			}
			return stopped
		})
		return cmp.Or(stopped, damaged(ctx, err))
	}}
}

func damaged(ctx context.Context, err error) error {
	_, isOtherKind := errors.AsType[*office.KindError](err)
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case errors.Is(err, office.ErrPassword):
		return health.Invalid(text.T("It has a password."), text.T("Save a copy with no password."))
	case errors.Is(err, office.ErrNotOffice), isOtherKind:
		return notASheet()
	case errors.Is(err, office.ErrTooLarge):
		return health.Invalid(text.T("The workbook is too large."), text.T("Save the sheet as CSV."))
	}
	return health.Invalid(text.T("The workbook is damaged."), text.T("Open it and save it again."))
}
