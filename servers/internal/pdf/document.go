package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"math"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

const (
	// picturePixels is about where models stop seeing more.
	picturePixels  = 2_000_000
	maxPictureSide = 4000

	// maxHandles is how many objects are looked at before the file is opened afresh. go-pdfium remembers each.
	maxHandles = 200_000
)

// A document is a file that is open in a PDFium of its own, which no other file has touched.
type document struct {
	pool pdfium.Pool
	file *io.SectionReader

	lib      pdfium.Pdfium
	handle   references.FPDF_DOCUMENT
	form     references.FPDF_FORMHANDLE // empty if it has no form
	formType enums.FPDF_FORMTYPE
	pages    int
	handles  int
}

// got is a call's answer, or the zero value. PDFium fails a call for a detail that the file simply lacks.
func got[T any](answer *T, err error) (none T) {
	if err != nil {
		return none
	}
	return *answer
}

func (d *document) open() (err error) {
	if d.lib, err = d.pool.GetInstanceWithContext(context.Background()); err != nil {
		return &Error{Reason: NoEngine, Detail: err.Error()}
	}
	opened, err := d.lib.OpenDocument(&requests.OpenDocument{FileReader: d.file, FileReaderSize: d.file.Size()})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return &Error{Reason: Password, Detail: "it has a password"}
	case err != nil:
		return &Error{Reason: Damaged, Detail: "its pages cannot be found"}
	}
	d.handle, d.handles = opened.Document, 0
	d.pages = got(d.lib.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.handle})).PageCount
	if d.pages <= 0 {
		return &Error{Reason: Damaged, Detail: "it has no pages"}
	}
	d.formType = got(d.lib.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: d.handle})).FormType
	if d.formType != enums.FPDF_FORMTYPE_NONE {
		start := &requests.FPDFDOC_InitFormFillEnvironment{Document: d.handle, FormFillInfo: noViewer()}
		d.form = got(d.lib.FPDFDOC_InitFormFillEnvironment(start)).FormHandle
	}
	return nil
}

// noViewer has the callbacks that a form insists on. Nobody fills it in here.
func noViewer() structs.FPDF_FORMFILLINFO {
	return structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() (now structs.FPDF_SYSTEMTIME) { return now },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return 0 },
		FFI_ExecuteNamedAction: func(string) {},
	}
}

func (d *document) close() {
	if d.lib == nil {
		return
	}
	if d.form != "" {
		_, _ = d.lib.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: d.form})
	}
	_ = d.lib.Close()
	d.lib, d.form = nil, ""
}

// text gives a page under its heading. One that is damaged is marked, so that the others can be read.
func (d *document) text(number int) (string, error) {
	if d.handles > maxHandles {
		d.close()
		if err := d.open(); err != nil {
			return "", err
		}
	}
	heading := fmt.Sprintf("%s%d of %d]\n", PageMark, number, d.pages)
	if number == 1 {
		heading += d.unreadParts()
	}
	p, err := d.loadPage(number)
	if errors.Is(err, pdfiumerrors.ErrPage) {
		return heading + "[This page is damaged, and cannot be read.]\n", nil
	}
	if err != nil {
		return "", err
	}
	defer p.close()
	content, err := p.content()
	return heading + content.String(), err
}

// unreadParts marks what the file holds besides its pages.
func (d *document) unreadParts() (marks string) {
	if d.formType == enums.FPDF_FORMTYPE_XFA_FULL {
		marks += "[This is an XFA form, whose questions and answers cannot be read. " +
			"Ask the user to print it to a new PDF.]\n"
	}
	attached := got(d.lib.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: d.handle}))
	if attached.AttachmentCount > 0 {
		marks += fmt.Sprintf("[Attached files, not read: %d]\n", attached.AttachmentCount)
	}
	return marks
}

func (d *document) picture(number int) (Picture, error) {
	p, err := d.loadPage(number)
	if err != nil {
		return Picture{}, err
	}
	defer p.close()
	width, height := p.size()
	scale := min(math.Sqrt(picturePixels/(width*height)), maxPictureSide/max(width, height))
	drawn, err := d.lib.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: p.ref, Width: max(1, int(width*scale)), Height: max(1, int(height*scale)),
		RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: d.form != "", Document: &d.handle,
	})
	if err != nil {
		return Picture{}, err
	}
	defer drawn.Cleanup()

	// PDFium's colours are not premultiplied, and the page may be transparent.
	pixels, ok := drawn.Result.RenderedImage.(*image.RGBA)
	if !ok {
		return Picture{}, errors.New("its page could not be drawn")
	}
	onPaper := image.NewRGBA(pixels.Rect)
	draw.Draw(onPaper, onPaper.Rect, image.White, image.Point{}, draw.Src)
	ink := &image.NRGBA{Pix: pixels.Pix, Stride: pixels.Stride, Rect: pixels.Rect}
	draw.Draw(onPaper, onPaper.Rect, ink, image.Point{}, draw.Over)
	var file bytes.Buffer
	if err := png.Encode(&file, onPaper); err != nil {
		return Picture{}, err
	}
	fontMissing := p.lacksFont()
	content, err := p.content()
	return Picture{PNG: file.Bytes(), Text: content.String(), Pages: d.pages, FontMissing: fontMissing}, err
}
