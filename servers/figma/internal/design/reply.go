package design

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// A reply is about a file: the whole of it, its top levels, or some of its nodes.
type reply struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	contents
	Nodes map[string]*contents `json:"nodes"` // null for an id that the file lacks
}

type contents struct {
	Document *Node `json:"document"`
	Library
}

var errNoDocument = errors.New("the reply holds no document")

// Tolerant are the options for Figma's JSON, whose text may end in half an emoji.
var Tolerant = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Decode streams a reply, in which most bytes are of no use here. depth is the one that was asked
// for, or zero. With lenient, which is slower, a value of an unexpected type is passed over.
func Decode(r io.Reader, depth int, lenient bool) (*File, error) {
	var in reply
	err := json.UnmarshalRead(r, &in, Tolerant, jsonv1.ReportErrorsWithLegacySemantics(lenient))
	if _, mistyped := errors.AsType[*jsonv1.UnmarshalTypeError](err); err != nil && !mistyped {
		return nil, err
	}
	if in.Document == nil && in.Nodes == nil {
		return nil, errNoDocument
	}
	f := &File{Name: in.Name, Version: in.Version, ByID: map[string]*Node{}, Images: &Numbering{}, Unnamed: &Numbering{}}
	f.add(&in.contents, depth)
	for _, id := range slices.Sorted(maps.Keys(in.Nodes)) {
		f.add(in.Nodes[id], depth)
	}
	if in.Document != nil && depth == 0 {
		f.Has = func(id string) bool { return f.ByID[id] != nil }
	}
	return f, nil
}

func (f *File) add(part *contents, depth int) {
	if part == nil || part.Document == nil {
		return
	}
	f.Components = merged(f.Components, part.Components)
	f.Sets = merged(f.Sets, part.Sets)
	f.Styles = merged(f.Styles, part.Styles)
	markUnloaded(part.Document, depth)
	part.Document.Adopt(Nothing)
	f.AddRoot(part.Document)
}

func merged(a, b map[string]Component) map[string]Component {
	if len(a) == 0 {
		return b
	}
	maps.Copy(a, b)
	return a
}

var containers = []string{"CANVAS", "SECTION", "FRAME", "GROUP", "COMPONENT", "COMPONENT_SET", "INSTANCE", "SLOT", "TABLE"}

// markUnloaded marks the containers at which a reply stops, so many levels below n.
func markUnloaded(n *Node, below int) {
	for _, child := range n.Children {
		switch {
		case child == nil:
		case below > 1:
			markUnloaded(child, below-1)
		case below == 1:
			child.Unloaded = len(child.Children) == 0 && slices.Contains(containers, child.Type)
		}
	}
}
