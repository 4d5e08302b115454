package office

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"unicode/utf16"

	"mcptray/servers/internal/markup"
)

// The kinds of record that are read ([MS-XLS], 2.3).
const (
	recordFormula    = 0x06
	recordEOF        = 0x0A
	recordNote       = 0x1C
	recordDate1904   = 0x22
	recordFilePass   = 0x2F
	recordFont       = 0x31
	recordCodePage   = 0x42
	recordObj        = 0x5D
	recordColInfo    = 0x7D
	recordBoundSheet = 0x85
	recordMulRK      = 0xBD
	recordRString    = 0xD6
	recordXF         = 0xE0
	recordMergeCells = 0xE5
	recordSST        = 0xFC
	recordLabelSST   = 0xFD
	recordTxO        = 0x1B6
	recordNumber     = 0x203
	recordLabel      = 0x204
	recordBoolErr    = 0x205
	recordString     = 0x207
	recordRow        = 0x208
	recordRK         = 0x27E
	recordFormat     = 0x41E
	recordBOF        = 0x809
)

var cellErrors = map[int]string{
	0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A",
}

// An oldBook reads an .xls file of Excel 5 or later. Its first part has what the sheets share; each sheet follows.
type oldBook struct {
	*Workbook
	keep func(bytes int) error

	unicode  bool // Excel 97 or later
	codePage int
	strings  []string
	fonts    []markup.Look
	formats  map[int]numberFormat
	styles   []cellStyle
	listed   []*grid       // in the order of the tabs
	byOffset map[int]*grid // of their first record

	depth   int   // of the parts that have begun: a chart's is inside its sheet's
	parts   int   // how many have begun, without those inside others
	sheet   *grid // that is being read
	formula cellPlace
	object  struct{ kind, id int }
	texts   map[int]string // of comments, by their object's id
}

type cellPlace struct{ row, column, style int }

func (b *Workbook) loadOldExcel(ctx context.Context) error {
	stream, err := b.archive.workbookStream()
	if err != nil {
		return err
	}
	book := &oldBook{Workbook: b, formats: map[int]numberFormat{}, byOffset: map[int]*grid{}, texts: map[int]string{}}
	book.keep = func(bytes int) error { return b.archive.keep(ctx, bytes) }
	records := &recordReader{stream: bufio.NewReaderSize(stream, 64<<10), keep: book.keep}
	for book.depth > 0 || book.parts <= len(book.listed) {
		r, err := records.next()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("it is cut short")
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := book.take(r); err != nil {
			return err
		}
	}
	if len(b.Sheets) == 0 {
		return errors.New("it has no sheets")
	}
	return nil
}

func (b *oldBook) take(r *record) error {
	switch {
	case r.kind == recordBOF:
		return b.begin(r)
	case b.depth == 0:
	case r.kind == recordEOF:
		b.depth--
	case b.parts == 1:
		return b.takeShared(r)
	case b.depth == 1:
		return b.takeOfSheet(r)
	}
	return nil
}

func (b *oldBook) begin(r *record) error {
	const excel97, chart = 0x600, 0x20
	version, kind := r.uint(2), r.uint(2)
	b.depth++
	if b.depth == 1 {
		b.parts++
		b.sheet = cmp.Or(b.byOffset[r.offset], at(b.listed, b.parts-2), newGrid())
	}
	if b.parts == 1 {
		b.unicode = version >= excel97
	}
	if kind == chart {
		return b.addNote(note{belowAll, "[Chart, not read]"})
	}
	return nil
}

// text reads a string whose length has so many bytes.
func (b *oldBook) text(r *record, lengthSize int) string {
	length := r.uint(lengthSize)
	if b.unicode {
		return r.unicode(length)
	}
	return inCodePage(r.data[:min(length, len(r.data))], b.codePage)
}

func (b *oldBook) takeShared(r *record) (err error) {
	size := len(r.data)
	switch r.kind {
	case recordFilePass:
		return ErrPassword
	case recordCodePage:
		b.codePage = r.uint(2)
	case recordDate1904:
		b.from1904 = r.uint(2) == 1
	case recordFont:
		b.addFont(r)
	case recordFormat:
		id, lengthSize := r.uint(2), 1
		if b.unicode {
			lengthSize = 2
		}
		b.formats[id], err = customFormat(b.text(r, lengthSize))
	case recordXF:
		font, format := r.uint(2), r.uint(2)
		b.styles = append(b.styles, cellStyle{formatNumbered(format, b.formats), at(b.fonts, font)})
	case recordBoundSheet:
		b.addSheet(r)
		size += 4 * itemCost
	case recordSST:
		return b.readStrings(r)
	default:
		return nil
	}
	return cmp.Or(err, b.keep(itemCost+size))
}

func (b *oldBook) addFont(r *record) {
	const struck, missingFont = 0x08, 4
	if len(b.fonts) == missingFont { // the format has no font of that number
		b.fonts = append(b.fonts, markup.Look{})
	}
	r.skip(2)
	look := markup.Look{Struck: r.uint(2)&struck != 0}
	r.skip(4)
	look.Position = at([]markup.Position{markup.Level, markup.Raised, markup.Lowered}, r.uint(2))
	b.fonts = append(b.fonts, look)
}

func (b *oldBook) addSheet(r *record) {
	const worksheet, chart, macros = 0, 2, 6
	offset, state, kind := r.uint(4), r.uint(1), r.uint(1)
	if kind == macros { // their module is not in this stream
		return
	}
	sheet := newGrid()
	b.listed, b.byOffset[offset] = append(b.listed, sheet), sheet
	if kind == worksheet || kind == chart && b.asText {
		b.Sheets = append(b.Sheets, Sheet{b.text(r, 1), state&3 != 0, sheet})
	}
}

func (b *oldBook) readStrings(r *record) error {
	const wide, hasPronunciation, hasRuns = 1, 4, 8
	r.skip(8) // the counts, which some programs get wrong
	for r.advance() {
		length, flags := r.uint(2), r.uint(1)
		var runs, pronunciation int
		if flags&hasRuns != 0 {
			runs = r.uint(2)
		}
		if flags&hasPronunciation != 0 {
			pronunciation = r.uint(4)
		}
		text := b.withRuns(r, r.chars(length, flags&wide != 0), runs)
		r.skip(pronunciation)
		b.strings = append(b.strings, text)
		if err := b.keep(stringCost + len(text)); err != nil {
			return err
		}
	}
	return nil
}

// withRuns reads where each run of a string starts and its font, and gives the string with their marks.
func (b *oldBook) withRuns(r *record, units []uint16, runs int) string {
	var line markup.Line
	var look markup.Look
	done := 0
	for i := 0; i < runs && !r.short; i++ {
		start, font := r.uint(2), r.uint(2)
		if b.asText && done <= start && start <= len(units) {
			line.Add(string(utf16.Decode(units[done:start])), look)
			done, look = start, at(b.fonts, font)
		}
	}
	line.Add(string(utf16.Decode(units[done:])), look)
	return line.Take()
}

func (b *oldBook) takeOfSheet(r *record) error {
	details := &b.sheet.details
	switch r.kind {
	case recordRow:
		const hidden = 0x20
		number := r.uint(2) + 1
		r.skip(10)
		if r.uint(2)&hidden != 0 {
			b.sheet.hiddenRows[number] = true
		}
	case recordColInfo:
		run := [2]int{r.uint(2) + 1, r.uint(2) + 1}
		r.skip(4)
		if r.uint(2)&1 != 0 {
			details.hiddenColumns = append(details.hiddenColumns, run)
		}
	case recordMergeCells:
		for count := r.uint(2); count > 0 && r.advance(); count-- {
			top, bottom, left, right := r.uint(2), r.uint(2), r.uint(2), r.uint(2)
			details.merges = append(details.merges, Merge{top + 1, left + 1, bottom + 1, right + 1})
		}
	case recordObj, recordTxO, recordNote:
		return b.takeDrawing(r)
	case recordString: // the result of the formula before it
		return b.addCell(b.formula, Cell{Text: b.text(r, 2)})
	case recordNumber, recordRK, recordMulRK, recordLabel, recordRString, recordLabelSST, recordBoolErr, recordFormula:
		return b.takeCell(r, cellPlace{r.uint(2) + 1, r.uint(2) + 1, r.uint(2)})
	}
	return nil
}

func (b *oldBook) takeCell(r *record, place cellPlace) error {
	switch r.kind {
	case recordNumber:
		return b.addNumber(place, math.Float64frombits(r.bits()))
	case recordRK, recordMulRK:
		err := b.addNumber(place, r.packed())
		for err == nil && len(r.data) >= 6 {
			place.column, place.style = place.column+1, r.uint(2)
			err = b.addNumber(place, r.packed())
		}
		return err
	case recordLabelSST:
		index := r.uint(4)
		if index >= len(b.strings) {
			return errNoString
		}
		return b.addShared(place, Cell{Text: b.strings[index]})
	case recordBoolErr:
		value, isError := r.uint(1), r.uint(1) == 1
		if isError {
			return b.addCell(place, Cell{Text: cellErrors[value]})
		}
		return b.addCell(place, truth(value != 0))
	case recordFormula:
		return b.addResult(place, r.bits())
	}
	return b.addCell(place, Cell{Text: b.text(r, 2)})
}

// addResult adds what a formula came to, which is a number unless its last two bytes are all ones.
func (b *oldBook) addResult(place cellPlace, result uint64) error {
	const isText, isTruth, isError = 0, 1, 2
	switch kind, value := result&0xFF, int(result>>16&0xFF); {
	case result>>48 != 0xFFFF:
		return b.addNumber(place, math.Float64frombits(result))
	case kind == isText:
		b.formula = place
	case kind == isTruth:
		return b.addCell(place, truth(value != 0))
	case kind == isError:
		return b.addCell(place, Cell{Text: cellErrors[value]})
	}
	return nil
}

func (b *oldBook) addNumber(place cellPlace, n float64) error {
	return b.addCell(place, at(b.styles, place.style).format.number(n, b.from1904))
}

func (b *oldBook) addCell(place cellPlace, cell Cell) error {
	return cmp.Or(b.keep(len(cell.Text)), b.addShared(place, cell))
}

// addShared is addCell for one whose text has been counted.
func (b *oldBook) addShared(place cellPlace, cell Cell) error {
	if place.row == 0 { // a result with no formula
		return nil
	}
	cost := cellCost
	styled := b.styled(cell, at(b.styles, place.style).look)
	if styled != cell {
		cost += len(styled.Text)
	}
	return cmp.Or(b.keep(cost), b.sheet.add(place.row, place.column, styled))
}

// takeDrawing reads a picture, a text box or a comment: an object, then its text, and for a comment later its cell.
func (b *oldBook) takeDrawing(r *record) error {
	const picture, comment = 0x08, 0x19
	switch {
	case !b.unicode && r.kind == recordNote:
		return b.addNote(cellComment(r.uint(2)+1, r.uint(2)+1, "", b.text(r, 2)))
	case !b.unicode:
	case r.kind == recordObj:
		r.skip(4)
		b.object.kind, b.object.id = r.uint(2), r.uint(2)
		if b.object.kind == picture {
			return b.addNote(note{belowAll, "[Picture]"})
		}
	case r.kind == recordTxO:
		r.skip(10)
		length := r.uint(2)
		r.data = nil // its text is in the next piece
		text := string(utf16.Decode(r.chars(length, false)))
		if b.object.kind != comment && text != "" {
			return b.addNote(note{belowAll, markup.Note("Text box", text)})
		}
		b.texts[b.object.id] = text
		return b.keep(itemCost + len(text))
	default:
		row, column, _, id := r.uint(2)+1, r.uint(2)+1, r.uint(2), r.uint(2)
		return b.addNote(cellComment(row, column, b.text(r, 2), b.texts[id]))
	}
	return nil
}

func (b *oldBook) addNote(n note) error {
	b.sheet.details.notes = append(b.sheet.details.notes, n)
	return b.keep(itemCost + len(n.text))
}
