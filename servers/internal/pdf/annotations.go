package pdf

import (
	"cmp"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"mcptray/servers/internal/markup"
)

// An annotation lies over a page: a link, a comment, or a field of a form.
type annotation struct {
	*page
	handle references.FPDF_ANNOTATION
}

func (p *page) readAnnotations(c *content) {
	count := got(p.lib.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: p.ref})).Count
	for index := range count {
		handle := got(p.lib.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: p.ref, Index: index})).Annotation
		annotation{p, handle}.addTo(c)
		_, _ = p.lib.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: handle})
		p.seen++
	}
}

func (a annotation) addTo(c *content) {
	area := boxOf(got(a.lib.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: a.handle})).Rect)
	switch got(a.lib.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: a.handle})).Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_LINK:
		c.link(area, a.target())
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		c.place(area, a.answer())
	case enums.FPDF_ANNOT_SUBTYPE_POPUP: // the window of a comment, which repeats it
	case enums.FPDF_ANNOT_SUBTYPE_FILEATTACHMENT:
		c.place(area, markup.Note("Attached file, not read", a.value("Contents")))
	case enums.FPDF_ANNOT_SUBTYPE_STAMP:
		c.place(area, markup.Note("Stamp", cmp.Or(a.value("Contents"), a.value("Name"))))
	case enums.FPDF_ANNOT_SUBTYPE_INK:
		c.place(area, markup.Note("Handwriting or drawing", a.value("Contents")))
	case enums.FPDF_ANNOT_SUBTYPE_STRIKEOUT:
		for _, line := range a.lines() {
			c.strike(line)
		}
		fallthrough
	default:
		if text := a.value("Contents"); strings.TrimSpace(text) != "" {
			c.place(area, markup.Comment("Comment", a.value("T"), text))
		}
	}
}

func (a annotation) value(key string) string {
	return got(a.lib.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: a.handle, Key: key})).Value
}

// lines are the pieces of text that it marks.
func (a annotation) lines() (lines []box) {
	count := got(a.lib.FPDFAnnot_CountAttachmentPoints(&requests.FPDFAnnot_CountAttachmentPoints{Annotation: a.handle}))
	for index := range count.Count {
		corners := &requests.FPDFAnnot_GetAttachmentPoints{Annotation: a.handle, Index: index}
		q := got(a.lib.FPDFAnnot_GetAttachmentPoints(corners)).QuadPoints
		lines = append(lines, box{
			min(q.X1, q.X2, q.X3, q.X4), min(q.Y1, q.Y2, q.Y3, q.Y4),
			max(q.X1, q.X2, q.X3, q.X4), max(q.Y1, q.Y2, q.Y3, q.Y4),
		})
	}
	return lines
}

// target is a link's address. It is empty for a link within the file.
func (a annotation) target() string {
	link := got(a.lib.FPDFAnnot_GetLink(&requests.FPDFAnnot_GetLink{Annotation: a.handle})).Link
	action := got(a.lib.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link})).Action
	if action == nil {
		return ""
	}
	uri := got(a.lib.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: a.document.handle, Action: *action}))
	if uri.URIPath == nil {
		return ""
	}
	return *uri.URIPath
}

// answer marks a field with what was filled in.
func (a annotation) answer() string {
	if a.form == "" { // some programs leave the fields, and drop the list of them
		return markup.Note("Field "+a.value("T"), cmp.Or(a.value("V"), "empty"))
	}
	field := requests.FPDFAnnot_GetFormFieldName{FormHandle: a.form, Annotation: a.handle}
	name := got(a.lib.FPDFAnnot_GetFormFieldName(&field)).FormFieldName
	tip := got(a.lib.FPDFAnnot_GetFormFieldAlternateName((*requests.FPDFAnnot_GetFormFieldAlternateName)(&field)))
	value := got(a.lib.FPDFAnnot_GetFormFieldValue((*requests.FPDFAnnot_GetFormFieldValue)(&field))).FormFieldValue
	label := "Field " + cmp.Or(tip.FormFieldAlternateName, name)

	switch got(a.lib.FPDFAnnot_GetFormFieldType((*requests.FPDFAnnot_GetFormFieldType)(&field))).FormFieldType {
	case enums.FPDF_FORMFIELD_TYPE_PUSHBUTTON:
		return ""
	case enums.FPDF_FORMFIELD_TYPE_SIGNATURE:
		return markup.Note(label, "for a signature, which is not checked")
	case enums.FPDF_FORMFIELD_TYPE_CHECKBOX:
		value = a.checkbox()
	case enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		choice := got(a.lib.FPDFAnnot_GetFormFieldExportValue(
			&requests.FPDFAnnot_GetFormFieldExportValue{FormHandle: a.form, Annotation: a.handle}))
		value = a.checkbox() + " " + choice.Value
	case enums.FPDF_FORMFIELD_TYPE_COMBOBOX, enums.FPDF_FORMFIELD_TYPE_LISTBOX:
		value = cmp.Or(a.chosen(), value)
	default:
	}
	return markup.Note(label, cmp.Or(strings.TrimSpace(value), "empty"))
}

func (a annotation) checkbox() string {
	state := &requests.FPDFAnnot_IsChecked{FormHandle: a.form, Annotation: a.handle}
	return markup.Checkbox(got(a.lib.FPDFAnnot_IsChecked(state)).IsChecked)
}

// chosen gives a list's choices as they are shown. Its value may be a code, and is only the first.
func (a annotation) chosen() string {
	var labels []string
	options := got(a.lib.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: a.form, Annotation: a.handle}))
	for index := range options.OptionCount {
		option := requests.FPDFAnnot_GetOptionLabel{FormHandle: a.form, Annotation: a.handle, Index: index}
		if got(a.lib.FPDFAnnot_IsOptionSelected((*requests.FPDFAnnot_IsOptionSelected)(&option))).IsOptionSelected {
			labels = append(labels, got(a.lib.FPDFAnnot_GetOptionLabel(&option)).OptionLabel)
		}
	}
	return strings.Join(labels, ", ")
}
