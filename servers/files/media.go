package files

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/base/toolerror"
	"mcptray/servers/kit"
)

const maxPicture = 100 << 20

type mediaInput struct {
	Path string `json:"path" max:"4096" example:"Photos/logo.png" about:"absolute, or relative to a shared folder"`
	Page int    `json:"page,omitempty" min:"1" example:"2" about:"of a PDF, the page to see; by default the first"`
}

func (f *files) readMedia(ctx context.Context, in mediaInput) (kit.Parts, error) {
	return inFile(f, in.Path, func(p place, opened file) (kit.Parts, error) {
		head, err := opened.head()
		if err != nil {
			return nil, err
		}
		if isPDF(head) {
			return f.drawPage(ctx, opened, max(1, in.Page))
		}
		if in.Page > 1 {
			return nil, errNoPages()
		}
		kind, limit := mimetype.Detect(head), int64(kit.MaxMedia)
		// Any other kind of picture in an image block would make the AI app fail the whole chat.
		visible := mimetype.EqualsAny(kind.String(),
			"image/png", "image/vnd.mozilla.apng", "image/apng", "image/jpeg", "image/gif", "image/webp")
		if visible {
			limit = maxPicture
		}
		if opened.info.Size() > limit {
			return nil, kit.Fail(toolerror.TooLarge,
				"%s has %s, and the limit for %s is %s. "+
					"Ask the user to attach it to the chat, or to export a picture as PNG or JPEG.",
				p.shown, sizeOf(opened.info.Size()), p.kind(kind), sizeOf(limit))
		}
		data, err := io.ReadAll(io.LimitReader(opened, limit))
		switch {
		case err != nil:
			return nil, err
		case visible:
			return kit.Picture(data, kit.MaxMedia)
		case holdsKey(data):
			return nil, errPrivateKey
		case len(data) == 0:
			return kit.Parts{kit.Text("The file is empty.")}, nil
		case strings.HasPrefix(kind.String(), "audio/"):
			return kit.Parts{&mcp.AudioContent{MIMEType: kind.String(), Data: data}}, nil
		}
		uri := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(p.shown))}
		contents := &mcp.ResourceContents{URI: uri.String(), MIMEType: kind.String(), Blob: data}
		return kit.Parts{&mcp.EmbeddedResource{Resource: contents}}, nil
	})
}

func (f *files) drawPage(ctx context.Context, opened file, page int) (kit.Parts, error) {
	picture, err := f.documents.pdfs.Picture(ctx, opened.whole(), page)
	if err != nil {
		return nil, documentError(ctx, withPassword(err))
	}
	if holdsKey([]byte(picture.Text)) {
		return nil, errPrivateKey
	}
	parts, err := kit.Picture(picture.PNG, kit.MaxMedia)
	note := fmt.Sprintf("Page %d of %d.", page, picture.Pages)
	if picture.FontMissing {
		note += " The PDF lacks one of its fonts, so some letters may be blank here. read_text_file gives them."
	}
	return append(parts, kit.Text("["+note+"]")), err
}
