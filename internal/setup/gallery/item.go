package gallery

import (
	"cmp"
	"slices"
	"strings"

	"mcptray/internal/base/text"
	"mcptray/internal/setup/catalogue"
	"mcptray/internal/setup/runtimes"
	"mcptray/internal/state/definition"
	"mcptray/servers"
)

// An Item is a row of the gallery: a built-in server, or someone else's.
type Item struct {
	definition.Form
	Listing *catalogue.Listing // nil if it is built in
	place
}

// A place says where an item is found.
type place struct {
	group    catalogue.Group
	keywords string
}

// builtInPlaces are by kind. A built-in server that is not here is under Work.
var builtInPlaces = map[string]place{
	"figma":     {catalogue.Design, "ui prototype mockup 设计稿 原型"},
	"lanhu":     {catalogue.Design, "ui prototype handoff 蓝湖 设计稿 原型"},
	"jira":      {catalogue.Work, "atlassian task ticket 任务 工单 项目管理"},
	"files":     {catalogue.Notes, "filesystem folder pdf word excel office 文件 文件夹 文档"},
	"memory":    {catalogue.Notes, "remember 记忆"},
	"inventory": {catalogue.Business, "stock shop shopify spreadsheet 库存 网店 表格"},
}

// popular are the kinds that the gallery opens with, in their order.
var popular = []string{
	"figma", "files", "notion", "linear", "atlassian", "memory", "exa", "playwright", "jira", "inventory", "lanhu",
}

func builtInItem(form definition.Form) Item {
	return Item{Form: form, place: cmp.Or(builtInPlaces[form.Kind], place{group: catalogue.Work})}
}

// ItemOf is a listing as an Item.
func ItemOf(l *catalogue.Listing) Item {
	return Item{Form: l.Form, Listing: l, place: place{l.Group, l.Keywords}}
}

// Items are all of the gallery, the popular ones first.
func Items() (items []Item) {
	for _, d := range servers.BuiltIn {
		items = append(items, builtInItem(d.Form))
	}
	for _, l := range catalogue.All {
		items = append(items, ItemOf(l))
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.rank() - b.rank() })
	return items
}

func (i Item) rank() int {
	if rank := slices.Index(popular, i.Kind); rank >= 0 {
		return rank
	}
	return len(popular)
}

// Popular are the items that the gallery opens with.
func Popular() []Item { return Items()[:len(popular)] }

// InGroup are the items of one group.
func InGroup(group catalogue.Group) []Item {
	return slices.DeleteFunc(Items(), func(i Item) bool { return i.group != group })
}

// Origin says whose code it is.
func (i Item) Origin() string {
	switch {
	case i.Listing == nil:
		return text.T("built in")
	case strings.HasPrefix(string(i.Title), string(i.Listing.Maker)):
		return "" // it would only repeat the title
	}
	return text.T("by %s", i.Listing.Maker)
}

// IsDownload reports whether it is installed on this computer.
func (i Item) IsDownload() bool { return i.Listing != nil && i.Listing.Package != "" }

// Takes says in a word or two what it asks of the user. lacking is what this computer lacks for it.
func (i Item) Takes(lacking runtimes.Offer) string {
	var needs []string
	switch token := i.MainToken(); {
	case i.Listing != nil && i.Listing.SignIn:
		needs = append(needs, text.T("Sign-in"))
	case token != nil && !token.Optional:
		needs = append(needs, text.T("Token"))
	}
	switch {
	case !lacking.IsEmpty():
		needs = append(needs, text.T("%s download", lacking.Names()))
	case i.IsDownload():
		needs = append(needs, text.T("Download"))
	}
	return cmp.Or(strings.Join(needs, " · "), text.T("No account needed"))
}

// Benefit says why it is simpler than a server that needs Node.js and does the same work.
func (i Item) Benefit() string {
	switch {
	case i.Listing == nil:
		return text.T("It is built in, so it starts faster and has nothing to install.")
	case i.Listing.SignIn:
		return text.T("You sign in with your browser. It needs no token, and has nothing to install.")
	}
	return text.T("%s runs it for you, so it has nothing to install.", i.Listing.Maker)
}
