package office

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// points are a series' labels or values, by their place in it.
type points map[int]string

// writeChart writes a chart's titles, and a line for each series from the copy of the data that it keeps.
func (s *story) writeChart(part string) {
	s.writeLine("[Chart]")
	chart := &chart{}
	s.d.include(part, func(d *decoder, _ element) {
		chart.story = newStory(s.prose, d, nil)
		chart.read()
	})
	if !chart.hasData {
		s.writeLine("[The chart's data is not in this file.]")
	}
}

type chart struct {
	*story
	from1904 bool
	hasData  bool
}

func (c *chart) read() {
	for e := range c.d.inside() {
		switch e.name {
		case "date1904":
			c.from1904 = e.flag("val", true)
		case "title":
			if title := c.readName(); title != "" {
				c.writeLine("Title: " + title)
			}
		case "ser", "data": // the second is that of the newer kinds, such as a waterfall
			c.readSeries()
		case "extLst", "Fallback":
			c.d.skip()
		}
		c.d.fail(c.err)
	}
}

// readName reads a title or a series' name, which is typed in or comes from a cell.
func (c *chart) readName() string {
	return strings.TrimSpace(c.capture(func() {
		for e := range c.d.inside() {
			switch e.name {
			case "rich":
				c.story.read()
			case "v":
				c.note(c.d.text())
			}
		}
	}))
}

func (c *chart) readSeries() {
	var name string
	var labels, values, sizes points
	for e := range c.d.children() {
		switch e.name {
		case "tx":
			name = c.readName()
		case "cat", "xVal", "strDim":
			labels = c.readPoints()
		case "val", "yVal", "numDim":
			values = c.readPoints()
		case "bubbleSize":
			sizes = c.readPoints()
		}
	}
	c.paragraph(func() {
		c.mark(cmp.Or(name, "Series") + ":")
		separator := " "
		for _, place := range slices.Sorted(maps.Keys(values)) {
			c.mark(separator + cmp.Or(labels[place], strconv.Itoa(place+1)) + " = " + values[place])
			if size := sizes[place]; size != "" {
				c.mark(" (size " + size + ")")
			}
			separator, c.hasData = "; ", true
		}
	})
}

// readPoints puts the labels of several levels together, the outer one first.
func (c *chart) readPoints() points {
	all := points{}
	var format *numberFormat // nil for text
	for e := range c.d.inside() {
		switch {
		case e.name == "formatCode":
			format = c.formatOf(c.d.text())
		case e.name == "lvl" && e.attr("formatCode") != "":
			format = c.formatOf(e.attr("formatCode"))
		case e.name == "pt":
			place, text := e.number("idx", 0), strings.TrimSpace(c.d.text())
			if format != nil {
				text = format.cell(text, c.from1904).shown()
			}
			all[place] = strings.TrimSpace(text + " " + all[place])
			c.d.keep(itemCost + len(all[place]))
		}
	}
	return all
}

func (c *chart) formatOf(code string) *numberFormat {
	format, err := customFormat(code)
	c.d.fail(err)
	return &format
}
