package office

import (
	"context"
	"net/url"
	"path"
	"strings"
)

// A link leads from one part to another.
type link struct {
	kind   string // the last word of its type, which the strict and the usual format share
	target string // a part, or the address of a hyperlink
}

// links are those of one part.
type links struct {
	inOrder []link
	byID    map[string]link
}

// links returns the links of a part, or of the whole file if part is "".
func (a *archive) links(ctx context.Context, part string) (links, error) {
	folder, name := path.Split(part)
	list := folder + "_rels/" + name + ".rels"
	all := links{byID: map[string]link{}}
	if a.parts[list] == nil {
		return all, nil
	}
	err := a.items(ctx, list, func(group string, e element) error {
		if group != "" || e.name != "Relationship" {
			return nil
		}
		id, kind, target := e.attr("Id"), e.attr("Type"), e.attr("Target")
		l := link{kind: path.Base(kind), target: target}
		if l.kind != "hyperlink" {
			l.target = a.resolve(folder, target)
		}
		all.inOrder = append(all.inOrder, l)
		if _, taken := all.byID[id]; !taken {
			all.byID[id] = l
		}
		return a.keep(ctx, 2*itemCost+len(id)+len(kind)+len(target))
	})
	return all, err
}

// resolve gives the part that a link in a folder leads to.
func (a *archive) resolve(folder, target string) string {
	target = strings.ReplaceAll(target, `\`, "/")
	if !strings.HasPrefix(target, "/") {
		target = path.Join(folder, target)
	}
	if unescaped, err := url.PathUnescape(target); err == nil && a.parts[partName(target)] == nil {
		target = unescaped
	}
	return partName(target)
}

// first returns the part that the first link of a kind leads to, or "".
func (all links) first(kind string) string {
	for _, l := range all.inOrder {
		if l.kind == kind {
			return l.target
		}
	}
	return ""
}

// follow returns the link that an element names, as a sheet or a slide does.
func (all links) follow(e element) link {
	for _, attr := range e.attrs {
		if attr.Name.Local == "id" && attr.Name.Space != "" {
			return all.byID[attr.Value]
		}
	}
	return link{}
}

// address returns the hyperlink that an element names, or "".
func (all links) address(e element) string {
	if l := all.follow(e); l.kind == "hyperlink" {
		return l.target
	}
	return ""
}
