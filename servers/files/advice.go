package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/internal/office"
	"mcptray/servers/internal/pdf"
	"mcptray/servers/kit"
)

// documentError says why a document cannot be read, and what to do. It keeps err for a search, which counts by it.
func documentError(ctx context.Context, err error) error {
	_, ofTheDisk := errors.AsType[*fs.PathError](err)
	if err == nil || ofTheDisk || errors.Is(err, errEnough) || ctx.Err() != nil {
		return err
	}
	return errors.Join(documentAdvice(err), err)
}

func documentAdvice(err error) error {
	failure, _ := errors.AsType[*pdf.Error](err)
	failure = cmp.Or(failure, &pdf.Error{})
	other, isOther := errors.AsType[*office.KindError](err)
	switch {
	case errors.Is(err, errPassword):
		return kit.Fail(toolerror.InvalidArgument,
			"The document has a password, so it cannot be read. Ask the user to save a copy with no password.")
	case isOther:
		return kit.Fail(toolerror.InvalidArgument,
			"The file is %s, which cannot be read. Ask the user to save it as %s.", other.Kind, other.SaveAs)
	case failure.Reason == pdf.NoSuchPage:
		return kit.Fail(toolerror.InvalidArgument, "The PDF has no such page: %v.", failure)
	case failure.Reason == pdf.NoEngine:
		return kit.Fail(toolerror.Internal,
			"The reader of PDFs could not start (%.200s). Try again, or ask the user to attach the file to the chat.",
			failure.Detail)
	case failure.Page > 0 && failure.Reason == pdf.TooLarge:
		return kit.Fail(toolerror.TooLarge, "The PDF is too large: %v. To read the other pages, give pages.", failure)
	case failure.Reason == pdf.TooLarge, errors.Is(err, office.ErrTooLarge):
		return kit.Fail(toolerror.TooLarge, "The document is too large: %v. Ask the user to split it.", err)
	}
	return kit.Fail(toolerror.InvalidArgument,
		"The document is damaged (%.200s). Ask the user to open it and save it again.", err.Error())
}

const (
	adviceDamaged = "Ask the user to open it and save it again, since it seems to be damaged."
	advicePDF     = "Ask the user to export it as a PDF."
)

// binaryAdvice is what to do about a file that is not read, by the start of its media type or else by its ending.
var binaryAdvice = []struct{ media, endings, advice string }{
	{"image/vnd.adobe.photoshop", ".psd .psb", "Ask the user to export it as a PNG or a PDF."},
	{"image/", "", "Use read_media_file to see it."},
	{"audio/", "", "Use read_media_file to get it."},
	{"", ".numbers .xls .xlsb .et", "Ask the user to save it as .xlsx."},
	{"", ".doc .wps .wpd", "Ask the user to save it as .docx."},
	{"", ".pages .key .indd .idml .sketch .xd .afdesign .afpub .pub .vsd .vsdx .xps .one .epub .mobi .msg", advicePDF},
	{"application/vnd.openxmlformats", ".docx .xlsx .pptx .pdf", adviceDamaged},
	{"application/vnd.oasis.opendocument", ".odt .ods .odp", adviceDamaged},
	{"application/zip", "", "Ask the user to unpack it."},
	{"application/octet-stream", "",
		"It holds bytes that text does not. If it is meant as text, ask the user to save it as UTF-8."},
}

// describe says what a file that is not text is instead. Any other error stays as it is.
func describe(p place, f file, err error) error {
	binary, ok := errors.AsType[*binaryError](err)
	if !ok {
		return err
	}
	advice := "Ask the user to attach it to the chat instead."
	for _, a := range binaryAdvice {
		isMedia := a.media != "" && strings.HasPrefix(binary.kind.String(), a.media)
		if isMedia || slices.Contains(strings.Fields(a.endings), p.ending()) {
			advice = a.advice
			break
		}
	}
	return kit.Fail(toolerror.InvalidArgument, "%s is not a text file. Its kind is %s, and it has %s. %s",
		p.shown, p.kind(binary.kind), sizeOf(f.info.Size()), advice)
}

// kind names a media type in a way that a person would know too.
func (p place) kind(media *mimetype.MIME) string {
	ending := cmp.Or(media.Extension(), filepath.Ext(p.path), ".unknown")
	return fmt.Sprintf("%s (%s)", strings.ToUpper(ending[1:]), media)
}

func sizeOf(bytes int64) string {
	size, unit := float64(bytes), "B"
	for _, larger := range []string{"KB", "MB", "GB", "TB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	if unit == "B" {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.2f %s", size, unit)
}
