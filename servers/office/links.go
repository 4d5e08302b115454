package office

import (
	"context"
	"encoding/xml"
	"path"
	"strings"
)

// A link leads from one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Kind   string `xml:"Type,attr"` // the last word of it, which the strict and the usual format share
	Target string `xml:"Target,attr"`
}

type links []link

// links returns the links of a part, or of the whole file if part is "".
func (a archive) links(ctx context.Context, part string) (links, error) {
	folder, name := path.Split(part)
	list := folder + "_rels/" + name + ".rels"
	if a[list] == nil {
		return nil, nil
	}
	file, err := decode[struct {
		Links links `xml:"Relationship"`
	}](ctx, a, list)
	for i, l := range file.Links {
		if !strings.HasPrefix(l.Target, "/") {
			l.Target = path.Join(folder, l.Target)
		}
		file.Links[i] = link{l.ID, path.Base(l.Kind), partName(l.Target)}
	}
	return file.Links, err
}

// first returns the part that the first link of a kind leads to, or "".
func (all links) first(kind string) string {
	for _, l := range all {
		if l.Kind == kind {
			return l.Target
		}
	}
	return ""
}

// A reference is an element that names a link, such as a sheet or a slide.
type reference struct {
	Attrs []xml.Attr `xml:",any,attr"`
}

func (r reference) get(name string) string { return attribute(xml.StartElement{Attr: r.Attrs}, name) }

func (all links) follow(r reference) link {
	for _, attr := range r.Attrs {
		for _, l := range all {
			if attr.Name.Local == "id" && attr.Name.Space != "" && attr.Value == l.ID {
				return l
			}
		}
	}
	return link{}
}
