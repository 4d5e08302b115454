package graph

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/charset"
)

// MaxFile is the size of the largest file that is read: ten times that of 100,000 entities.
const MaxFile = 128 << 20

// Errors of ReadFile.
var (
	ErrTooLarge  = fmt.Errorf("the file is over %d MB", MaxFile>>20)
	ErrNotMemory = errors.New("the file holds no entities or relations")
)

// A File is what was read from a file of the official server.
type File struct {
	Graph
	Unread []int // the lines that have something else, or are damaged
}

// ReadFile reads the official server's JSON Lines, or a saved answer of its read_graph. It reads past damage:
// that server's writes can leave a line cut short, or two run together.
func ReadFile(from io.Reader) (f File, _ error) {
	data, err := io.ReadAll(io.LimitReader(from, MaxFile+1))
	if err != nil {
		return f, err
	}
	if len(data) > MaxFile {
		return f, ErrTooLarge
	}
	data, _ = charset.Decode(data, charset.Guess(bytes.NewReader(data), charset.WesternOrChinese))
	if !f.parse(data) || len(f.Unread) > 0 && len(f.Entities)+len(f.Relations) == 0 {
		return File{}, ErrNotMemory
	}
	return f, nil
}

// parse reports false if it gives up, which it does once damage has had it read the data several times over.
func (f *File) parse(data []byte) bool {
	recordStart := regexp.MustCompile(`\{\s*"(type|name|from)"`)
	line, patience := 1, 4*len(data)+1<<20
	skip := func(size int) {
		line += bytes.Count(data[:size], []byte("\n"))
		data = data[size:]
	}
	for patience > 0 {
		skip(len(data) - len(bytes.TrimLeft(data, " \t\r\n,")))
		if len(data) == 0 {
			return true
		}
		var value json.RawMessage
		rest := bytes.NewReader(data)
		if json.NewDecoder(rest).Decode(&value) == nil {
			if !f.take(gjson.ParseBytes(value)) {
				f.noteUnread(line)
			}
			skip(len(value))
			continue
		}
		f.noteUnread(line)
		patience -= len(data) - rest.Len()
		next := recordStart.FindIndex(data[1:])
		if next == nil {
			return true
		}
		skip(1 + next[0])
	}
	return false
}

func (f *File) noteUnread(line int) {
	if len(f.Unread) == 0 || f.Unread[len(f.Unread)-1] != line {
		f.Unread = append(f.Unread, line)
	}
}

// take adds what a value holds, and reports whether all of it was understood.
func (f *File) take(value gjson.Result) bool {
	if value.IsArray() {
		return f.takeAll(value)
	}
	name, from, to := value.Get("name"), value.Get("from"), value.Get("to")
	switch entities, relations := value.Get("entities"), value.Get("relations"); {
	case from.Exists() && to.Exists():
		f.Relations = append(f.Relations, Relation{textOf(from), textOf(to), textOf(value.Get("relationType"))})
	case name.Exists() && (value.Get("type").Str == "entity" || value.Get("observations").Exists()):
		e := Entity{Name: textOf(name), Type: textOf(value.Get("entityType"))}
		for _, observation := range value.Get("observations").Array() {
			if words := observation.Get("text"); observation.IsObject() && words.Exists() { // as some forks write it
				observation = words
			}
			e.Observations = append(e.Observations, textOf(observation))
		}
		f.Entities = append(f.Entities, e)
	case entities.IsArray() || relations.IsArray():
		understood := f.takeAll(entities)
		return f.takeAll(relations) && understood
	default:
		return value.Raw == "{}" // as people start the file
	}
	return true
}

func (f *File) takeAll(list gjson.Result) bool {
	understood := true
	for _, item := range list.Array() {
		understood = item.IsObject() && f.take(item) && understood
	}
	return understood
}

// textOf keeps a value that is no string as its JSON.
func textOf(value gjson.Result) string { return string([]rune(value.String())) }

// WriteFile writes the official server's JSON Lines.
func (g Graph) WriteFile(to io.Writer) error {
	type entityLine struct {
		Kind string `json:"type"`
		Entity
	}
	type relationLine struct {
		Kind string `json:"type"`
		Relation
	}
	out := bufio.NewWriter(to)
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)
	for _, e := range g.Entities {
		_ = lines.Encode(entityLine{"entity", e}) // Flush has the first error
	}
	for _, r := range g.Relations {
		_ = lines.Encode(relationLine{"relation", r})
	}
	return out.Flush()
}
