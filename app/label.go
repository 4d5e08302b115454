package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A label is text without the margin that Fyne's own has, so that the layouts alone set the spacing.
type label struct {
	widget.BaseWidget
	rich    *widget.RichText
	segment *widget.TextSegment
}

// paragraph is body text that wraps. The methods below make the rest of the type scale from it.
func paragraph(content string) *label {
	l := &label{segment: &widget.TextSegment{Text: content, Style: widget.RichTextStyle{Inline: true, SizeName: theme.SizeNameText}}}
	l.rich = widget.NewRichText(l.segment)
	l.rich.Wrapping = fyne.TextWrapWord
	l.ExtendBaseWidget(l)
	return l
}

func heading(content string) *label {
	return paragraph(content).sized(theme.SizeNameHeadingText).bold()
}
func subheading(content string) *label {
	return paragraph(content).sized(theme.SizeNameSubHeadingText).bold()
}
func caption(content string) *label {
	return paragraph(content).small().muted()
}

func (l *label) sized(name fyne.ThemeSizeName) *label {
	l.segment.Style.SizeName = name
	return l
}

func (l *label) colored(name fyne.ThemeColorName) *label {
	l.segment.Style.ColorName = name
	return l
}

func (l *label) muted() *label { return l.colored(colorMuted) }

func (l *label) bold() *label {
	l.segment.Style.TextStyle.Bold = true
	return l
}

func (l *label) small() *label { return l.sized(theme.SizeNameCaptionText) }

// clipped keeps to one line, and ends it with "…" if it does not fit.
func (l *label) clipped() *label {
	l.rich.Wrapping, l.rich.Truncation = fyne.TextWrapOff, fyne.TextTruncateEllipsis
	return l
}

// whole keeps to one line, and takes the width that it needs.
func (l *label) whole() *label {
	l.rich.Wrapping = fyne.TextWrapOff
	return l
}

func (l *label) set(content string) {
	l.segment.Text = content
	l.rich.Refresh()
}

func (l *label) CreateRenderer() fyne.WidgetRenderer {
	margin := -theme.InnerPadding()
	return widget.NewSimpleRenderer(inset(margin, margin, l.rich))
}
