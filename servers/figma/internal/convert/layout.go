package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcptray/servers/figma/internal/design"
)

var (
	horizontalPins = map[string]string{"MAX": "RIGHT", "CENTER": "CENTER", "STRETCH": "LEFT_RIGHT", "SCALE": "SCALE"}
	verticalPins   = map[string]string{"MAX": "BOTTOM", "CENTER": "CENTER", "STRETCH": "TOP_BOTTOM", "SCALE": "SCALE"}
	scrolling      = map[string]string{
		"HORIZONTAL": "HORIZONTAL_SCROLLING", "VERTICAL": "VERTICAL_SCROLLING", "BOTH": "HORIZONTAL_AND_VERTICAL_SCROLLING",
	}
)

// place gives n its layout. within is its parent's grid and own is its own; either may be nil.
func (r *record) place(n *design.Node, within, own *grid) {
	n.Constraints.X, n.Constraints.Y = horizontalPins[r.HorizontalConstraint], verticalPins[r.VerticalConstraint]
	l := design.Layout{
		Positioning: r.StackPositioning, LayoutGrow: r.StackChildPrimaryGrow, LayoutAlign: r.StackChildAlignSelf,
		MinWidth: r.MinSize.Value.X, MinHeight: r.MinSize.Value.Y, MaxWidth: r.MaxSize.Value.X, MaxHeight: r.MaxSize.Value.Y,
		Overflow: scrolling[r.ScrollDirection],
	}
	if r.StackMode != "" && r.StackMode != "NONE" {
		r.stack(&l)
	}
	if own != nil {
		l.GridColumns, l.ColumnSizes = float64(len(own.columns)), r.GridColumnsSizing.css(own.columns)
		l.GridRows, l.RowSizes = float64(len(own.rows)), r.GridRowsSizing.css(own.rows)
		l.GridColumnGap, l.GridRowGap = r.GridColumnGap, r.GridRowGap
	}
	if within != nil {
		l.GridColumn = float64(max(0, slices.Index(within.columns, r.GridColumnAnchor)))
		l.GridRow = float64(max(0, slices.Index(within.rows, r.GridRowAnchor)))
		l.GridColumnSpan, l.GridRowSpan = r.GridColumnSpan, r.GridRowSpan
		l.GridAlignX, l.GridAlignY = r.GridChildHorizontalAlign, r.GridChildVerticalAlign
	}
	if l != (design.Layout{}) {
		n.Layout = new(l)
	}
}

func (r *record) stack(l *design.Layout) {
	l.LayoutMode, l.LayoutWrap = r.StackMode, r.StackWrap
	l.ReverseZ, l.StrokesTakeSpace = r.StackReverseZIndex, r.BordersTakeSpace
	l.ItemSpacing, l.CounterSpacing = r.StackSpacing, *cmp.Or(r.StackCounterSpacing, &r.StackSpacing)
	l.PaddingTop, l.PaddingRight = r.StackVerticalPadding, r.StackPaddingRight
	l.PaddingBottom, l.PaddingLeft = r.StackPaddingBottom, r.StackHorizontalPadding

	// SPACE_EVENLY is the file's word for what the editor and the API call space between.
	l.PrimaryAlign = strings.Replace(r.StackPrimaryAlignItems, "SPACE_EVENLY", "SPACE_BETWEEN", 1)
	l.CounterAlign, l.AlignContent = r.StackCounterAlignItems, r.StackCounterAlignContent
	// Unless it says otherwise, it hugs along its axis and is fixed across it.
	l.PrimarySizing, l.CounterSizing = r.StackPrimarySizing, cmp.Or(r.StackCounterSizing, "FIXED")
}

// A grid has the ids of its tracks, in order.
type grid struct{ columns, rows []guid }

type tracks struct{ Entries []track }

type track struct {
	ID       guid
	Position string
}

type trackSizes struct {
	Entries []struct {
		ID        guid
		TrackSize struct {
			MaxSizing struct {
				Type  string
				Value float64
			}
		}
	}
}

// grid is nil for a layer that is not one.
func (r *record) grid() *grid {
	if r.StackMode != "GRID" {
		return nil
	}
	return &grid{r.GridColumns.inOrder(), r.GridRows.inOrder()}
}

func (t tracks) inOrder() (ids []guid) {
	byPosition := func(a, b track) int { return strings.Compare(a.Position, b.Position) }
	for _, e := range slices.SortedStableFunc(slices.Values(t.Entries), byPosition) {
		ids = append(ids, e.ID)
	}
	return ids
}

// css writes the sizes of tracks as grid-template-columns does.
func (t trackSizes) css(ids []guid) string {
	sizes := map[guid]string{}
	for _, e := range t.Entries {
		size := e.TrackSize.MaxSizing
		number := strconv.FormatFloat(size.Value, 'f', -1, 32)
		switch size.Type {
		case "FIXED":
			sizes[e.ID] = number + "px"
		case "HUG":
			sizes[e.ID] = "auto"
		default:
			sizes[e.ID] = number + "fr"
		}
	}
	words := make([]string, len(ids))
	for i, id := range ids {
		words[i] = cmp.Or(sizes[id], "1fr")
	}
	return strings.Join(words, " ")
}
