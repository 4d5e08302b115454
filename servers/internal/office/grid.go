package office

import (
	"cmp"
	"context"
	"slices"
)

// A grid is a sheet that is held whole. An .xls or .ods file has all its sheets in one stream, which would otherwise
// be read again for each.
type grid struct {
	details    layout
	cells      []placedCell
	units      []string
	hiddenRows map[int]bool
}

type placedCell struct {
	text   string
	row    int32
	column int16
	unit   uint8 // an index of units
	number bool
}

// maxUnits is far above the currencies and measures of any sheet. A number with a further one is kept as text.
const maxUnits = 256

func newGrid() *grid { return &grid{units: []string{""}, hiddenRows: map[int]bool{}} }

// add puts a cell in its place, counted from 1. The caller counts its memory.
func (g *grid) add(row, column int, cell Cell) error {
	if column > maxColumns || row >= belowAll {
		return errFarColumn
	}
	unit := slices.Index(g.units, cell.Unit)
	switch {
	case unit < 0 && len(g.units) == maxUnits:
		cell, unit = Cell{Text: cell.shown()}, 0
	case unit < 0:
		unit = len(g.units)
		g.units = append(g.units, cell.Unit)
	}
	if cell.Text != "" {
		//nolint:gosec // Each was checked above.
		g.cells = append(g.cells, placedCell{cell.Text, int32(row), int16(column), uint8(unit), cell.Number})
	}
	return nil
}

func (g *grid) layout(context.Context) (layout, error) { return g.details, nil }

func (g *grid) rows(ctx context.Context, visit func(row) error) error {
	byRow := func(a, b placedCell) int { return cmp.Compare(a.row, b.row) }
	if !slices.IsSortedFunc(g.cells, byRow) {
		slices.SortStableFunc(g.cells, byRow)
	}
	var cells []Cell
	for i, c := range g.cells {
		cells = place(cells, int(c.column), Cell{c.text, c.number, g.units[c.unit]})
		if i+1 < len(g.cells) && g.cells[i+1].row == c.row {
			continue
		}
		if err := cmp.Or(ctx.Err(), visit(row{int(c.row), g.hiddenRows[int(c.row)], cells})); err != nil {
			return err
		}
		cells = cells[:0]
	}
	return nil
}
