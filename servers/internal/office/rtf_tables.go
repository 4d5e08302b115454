package office

// An rtfTable is the table that is being read. RTF has no columns, only where each cell of a row ends.
type rtfTable struct {
	inside    bool
	cells     []rtfCell // of this row
	columns   []rtfCell // of the row that has had the most
	cover     string    // of the cell that is being defined
	done      int       // how many of the row's cells have ended
	cellEnded bool
}

type rtfCell struct {
	right int
	cover string
}

const (
	maxRTFCells = 256
	// edgeSlack is how far apart, in twentieths of a point, two cells may end and still be in one column.
	edgeSlack = 40
)

// layout reports whether a command is about lines and tables, and then obeys it.
func (r *rtfReader) layout(name string, number int) bool {
	t := &r.table
	switch name {
	case "pard", "intbl":
		t.inside = name == "intbl"
	case "par", "line", "sect", "page":
		if t.inside {
			r.space()
		} else {
			r.endLine()
			t.columns = nil
		}
	case "trowd":
		t.cells = nil
	case "clmrg":
		t.cover = fromLeft
	case "clvmrg":
		t.cover = fromAbove
	case "cellx":
		if len(t.cells) < maxRTFCells {
			t.cells, t.cover = append(t.cells, rtfCell{number, t.cover}), ""
		}
	case "cell":
		r.endCell()
	case "row":
		if len(t.cells) > len(t.columns) {
			t.columns = t.cells
		}
		t.cellEnded, t.done = false, 0
		r.endLine()
	default:
		return false
	}
	return true
}

// endCell adds a mark for each further column that the cell is as wide as.
func (r *rtfReader) endCell() {
	t := &r.table
	cell, before := at(t.cells, t.done), at(t.cells, t.done-1)
	r.write(cell.cover)
	for _, column := range t.columns {
		if before.right+edgeSlack < column.right && column.right < cell.right-edgeSlack {
			r.separateCells()
			r.mark(fromLeft)
		}
	}
	t.cellEnded = true
	t.done++
}

func (r *rtfReader) separateCells() {
	r.space()
	r.mark("| ")
}
