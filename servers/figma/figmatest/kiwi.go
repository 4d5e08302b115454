package figmatest

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// An encoder writes JSON in the Kiwi encoding, and makes up a schema as it goes. So no two files
// number their fields alike, and a reader has to go by the names.
//
// A string such as "1:2" is a GUID, and one in capitals is an enum's value. One that starts with
// "hex:" is bytes, and one that starts with "path:" is an SVG path, which is put in a blob.
type encoder struct {
	definitions []*definition
	blobs       [][]byte
}

type definition struct {
	name   string
	kind   byte
	fields []field
}

type field struct {
	name    string
	of      int // a primitive below, or the index of a definition
	isArray bool
}

const (
	boolType, byteType, uintType, floatType, stringType = -1, -2, -4, -5, -6
	enumKind, structKind, messageKind                   = 0, 1, 2
	guidType, blobType, recordType                      = 0, 1, 2
)

func newEncoder() *encoder {
	return &encoder{definitions: []*definition{
		{"GUID", structKind, []field{{"sessionID", uintType, false}, {"localID", uintType, false}}},
		{"Blob", structKind, []field{{"bytes", byteType, true}}},
		{"NodeChange", messageKind, nil},
		{"Message", messageKind, []field{{"nodeChanges", recordType, true}, {"blobs", blobType, true}}},
	}}
}

func appendUint(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) } //nolint:gosec // None is negative.

func appendString(out []byte, s string) []byte { return append(append(out, s...), 0) }

// message writes the file's one message.
func (e *encoder) message(records []string) []byte {
	out := appendUint([]byte{1}, len(records))
	for _, record := range records {
		out = e.value(out, recordType, gjson.Parse(record))
	}
	out = appendUint(append(out, 2), len(e.blobs))
	for _, blob := range e.blobs {
		out = append(appendUint(out, len(blob)), blob...)
	}
	return append(out, 0)
}

func (e *encoder) schema() []byte {
	out := appendUint(nil, len(e.definitions))
	for _, d := range e.definitions {
		out = appendUint(append(appendString(out, d.name), d.kind), len(d.fields))
		for i, f := range d.fields {
			out = binary.AppendVarint(appendString(out, f.name), int64(f.of))
			out = appendUint(append(out, map[bool]byte{true: 1}[f.isArray]), i+1)
		}
	}
	return out
}

// number returns that of a field, which is added if it is new.
func (d *definition) number(name string, create func() field) int {
	i := slices.IndexFunc(d.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		d.fields, i = append(d.fields, create()), len(d.fields)
	}
	return i + 1
}

func (e *encoder) fieldFor(name string, value gjson.Result) field {
	f := field{name: name, isArray: value.IsArray()}
	if f.isArray {
		value = value.Get("0")
	}
	define := func(kind byte) int {
		e.definitions = append(e.definitions, &definition{name: fmt.Sprint(name, len(e.definitions)), kind: kind})
		return len(e.definitions) - 1
	}
	switch s := value.Str; {
	case value.IsObject() || !value.Exists():
		f.of = define(messageKind)
	case value.IsBool():
		f.of = boolType
	case value.Type == gjson.Number:
		f.of = floatType
	case strings.HasPrefix(s, "hex:"):
		f.of, f.isArray = byteType, true
	case strings.HasPrefix(s, "path:"):
		f.of = uintType
	case strings.Contains(s, ":") && strings.Trim(s, "0123456789:") == "":
		f.of = guidType
	case len(s) > 2 && strings.Trim(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "":
		f.of = define(enumKind)
	default:
		f.of = stringType
	}
	return f
}

func (e *encoder) field(out []byte, f field, value gjson.Result) []byte {
	if f.of == byteType {
		data, _ := hex.DecodeString(strings.TrimPrefix(value.Str, "hex:"))
		return append(appendUint(out, len(data)), data...)
	}
	if !f.isArray {
		return e.value(out, f.of, value)
	}
	items := value.Array()
	out = appendUint(out, len(items))
	for _, item := range items {
		out = e.value(out, f.of, item)
	}
	return out
}

func (e *encoder) value(out []byte, of int, value gjson.Result) []byte {
	switch of {
	case boolType:
		return append(out, map[bool]byte{true: 1}[value.Bool()])
	case stringType:
		return appendString(out, value.Str)
	case uintType:
		e.blobs = append(e.blobs, pathBlob(strings.TrimPrefix(value.Str, "path:")))
		return appendUint(out, len(e.blobs)-1)
	case floatType:
		rotated := bits.RotateLeft32(math.Float32bits(float32(value.Num)), -23)
		if rotated&0xff == 0 {
			return append(out, 0)
		}
		return binary.LittleEndian.AppendUint32(out, rotated)
	case guidType:
		for part := range strings.SplitSeq(value.Str, ":") {
			n, _ := strconv.Atoi(part)
			out = appendUint(out, n)
		}
		return out
	}
	d := e.definitions[of]
	if d.kind == enumKind {
		return appendUint(out, d.number(value.Str, func() field { return field{name: value.Str} }))
	}
	for key, member := range value.ForEach {
		number := d.number(key.Str, func() field { return e.fieldFor(key.Str, member) })
		out = e.field(appendUint(out, number), d.fields[number-1], member)
	}
	return append(out, 0)
}

// pathBlob takes a path with a space between all its commands and numbers.
func pathBlob(path string) (blob []byte) {
	for word := range strings.FieldsSeq(path) {
		if command := strings.Index("ZMLQC", word); command >= 0 {
			blob = append(blob, byte(command)) //nolint:gosec // It is under 5.
			continue
		}
		n, _ := strconv.ParseFloat(word, 32)
		blob = binary.LittleEndian.AppendUint32(blob, math.Float32bits(float32(n)))
	}
	return blob
}
