package office

import (
	"context"
	"errors"
	"io"
	"strings"

	"mcptray/servers/internal/markup"
)

const maxColumns = 16384 // Excel's own limit

var errFarColumn = errors.New("a cell is beyond the last column")

// A Workbook is an .xlsx, .xls or .ods file.
type Workbook struct {
	Sheets []Sheet

	archive  *archive
	asText   bool // its cells are for reading: they have marks and units, and its sheets have notes
	from1904 bool
}

// A Sheet is one of a workbook's sheets.
type Sheet struct {
	Name   string
	Hidden bool

	source sheetSource
}

type sheetSource interface {
	// rows gives visit each row that is not empty. It may reuse the cells.
	rows(ctx context.Context, visit func(row) error) error
	layout(ctx context.Context) (layout, error)
}

type row struct {
	number int
	hidden bool
	cells  []Cell
}

// A Cell is a value as text. A date is in ISO form.
type Cell struct {
	Text   string
	Number bool   // Text is a plain decimal, whatever the user's language
	Unit   string // what a number's format writes beside it, such as a currency sign
}

// shown is the cell with its unit: a currency sign before the number, and any other after it.
func (c Cell) shown() string {
	switch digits := strings.TrimPrefix(c.Text, "-"); {
	case c.Unit == "":
		return c.Text
	case strings.LastIndexFunc(c.Unit, isCurrencySign) > strings.LastIndexAny(c.Unit, " /"):
		return strings.TrimSuffix(c.Text, digits) + c.Unit + digits
	}
	return c.Text + " " + c.Unit
}

// A Merge is a block of cells that shows its first cell's value. Rows and columns count from 1.
type Merge struct{ Top, Left, Bottom, Right int }

// A layout is what a sheet has besides its cells.
type layout struct {
	merges        []Merge
	hiddenColumns [][2]int // the first and last of each run
	notes         []note
	drawings      string // the part that has its charts and text boxes
}

// A note is a comment or a link, to show after a row.
type note struct {
	row  int
	text string
}

// belowAll is the row of a note that is on no cell.
const belowAll = 1 << 30

// OpenWorkbook opens the workbook in r, for its values.
func OpenWorkbook(ctx context.Context, r io.ReaderAt, size int64) (*Workbook, error) {
	a, err := open(ctx, r, size, nil)
	if err != nil {
		return nil, err
	}
	book := &Workbook{archive: a}
	return book, book.load(ctx)
}

func (b *Workbook) load(ctx context.Context) error {
	switch b.archive.kind {
	case excelFile:
		return b.loadExcel(ctx)
	case compoundFile:
		return b.loadOldExcel(ctx)
	case openSheetsFile:
		return b.loadOpenSheets(ctx)
	default:
		return ErrNotOffice
	}
}

// Rows gives visit each row that is not empty, and its number. It reuses cells, and stops at visit's first error.
func (b *Workbook) Rows(ctx context.Context, sheet Sheet, visit func(number int, cells []Cell) error) error {
	return b.rows(ctx, sheet, func(r row) error { return visit(r.number, r.cells) })
}

func (b *Workbook) rows(ctx context.Context, sheet Sheet, visit func(row) error) error {
	given := textAllowance(b.archive.size)
	return sheet.source.rows(ctx, func(r row) error {
		size := len(r.cells)
		for _, cell := range r.cells {
			size += len(cell.Text) + len(cell.Unit)
		}
		if err := b.archive.hold(ctx, size); err != nil {
			return err
		}
		if err := given.spend(int64(size)); err != nil {
			return err
		}
		return visit(r)
	})
}

// Merges lists a sheet's merged cells.
func (b *Workbook) Merges(ctx context.Context, sheet Sheet) ([]Merge, error) {
	l, err := sheet.source.layout(ctx)
	return l.merges, err
}

// styled is a cell in a font that has a look.
func (b *Workbook) styled(cell Cell, look markup.Look) Cell {
	if !b.asText || !look.Struck {
		return cell
	}
	return Cell{Text: markup.Mark(cell.shown(), markup.Look{Struck: true})}
}

// place puts a cell in its column, counted from 1.
func place(cells []Cell, column int, cell Cell) []Cell {
	cells = append(cells, make([]Cell, max(0, column-len(cells)))...)
	cells[column-1] = cell
	return cells
}
