package kiwi_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"mcptray/internal/testbed"
	"mcptray/servers/figma/figmatest"
	"mcptray/servers/figma/internal/kiwi"
)

type item struct {
	Name     string
	Size     struct{ X, Y float64 }
	Weight   *float64
	Items    []item
	Later    kiwi.Value
	Children []struct{ Padding [512]byte }
}

func scan(schema []byte, message io.Reader) (items []item, _ error) {
	s, err := kiwi.ParseSchema(schema)
	if err != nil {
		return nil, err
	}
	err = s.Scan(message, "Message", func(i kiwi.Item) error {
		items = append(items, item{})
		return kiwi.Decode(i.Value, &items[len(items)-1])
	})
	return items, err
}

// definitions are a Message that is a list of the second, which is given.
func definitions(second string) []byte {
	return []byte("\x02Message\x00\x02\x01all\x00\x02\x01\x01Item\x00" + second)
}

func TestValuesAreReadByNameHoweverTheyArrive(t *testing.T) {
	long := strings.Repeat("long ", 200_000)
	schema, message := figmatest.Saved{Records: []string{
		`{"unwanted":[{"deep":[true]}],"size":{"y":-2.5,"x":0},"name":"` + long + `","items":[{"name":"inner"}]}`,
	}}.Parts()
	items, err := scan(schema, iotest.HalfReader(bytes.NewReader(message)))
	testbed.Must(t, err)
	want := item{Name: long, Items: []item{{Name: "inner"}}}
	want.Size.Y = -2.5
	if diff := cmp.Diff(want, items[2], cmp.Comparer(func(a, b kiwi.Value) bool { return a.Size() == b.Size() })); diff != "" {
		t.Errorf("%.500s", diff)
	}
}

func TestANumberThatIsNotFiniteIsAbsent(t *testing.T) {
	items, err := scan(definitions("\x01\x01weight\x00\x09\x00\x00"), strings.NewReader("\x01\x02\xff\x00\x00\x80\x7f\x00\x00\x00\x00"))
	testbed.Must(t, err)
	if items[0].Weight != nil || *items[1].Weight != 1 {
		t.Errorf("they are %v", items)
	}
}

func TestUnsoundDataIsRefusedAtOnce(t *testing.T) {
	const billions = "\xff\xff\xff\xff\x07"
	for name, c := range map[string]struct{ item, message string }{
		"a struct that holds itself":    {"\x01\x01a\x00\x02\x00\x00", "\x01\x01\x00"},
		"countless empty structs":       {"\x01\x00", "\x01" + billions + "\x00"},
		"a type that is not defined":    {"\x02\x01a\x00\x20\x00\x01", "\x00"},
		"a list longer than the file":   {"\x02\x01items\x00\x02\x01\x01", "\x01\x01\x01" + billions + "\x00"},
		"messages without end":          {"\x02\x01items\x00\x02\x01\x01", strings.Repeat("\x01", 1<<20)},
		"bytes that grow in the memory": {"\x02\x01children\x00\x02\x01\x01", "\x01\x01\x01\x80\x80\x40" + strings.Repeat("\x00", 1<<20+2)},
	} {
		_, err := scan(definitions(c.item), strings.NewReader(c.message))
		if !errors.Is(err, kiwi.ErrMalformed) && !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzScan(f *testing.F) {
	schema, message := figmatest.Shop("a").Parts()
	f.Add(schema, message)
	f.Add(definitions("\x02\x02items\x00\x02\x01\x01later\x00\x02\x00\x02"), []byte("\x01\x01\x01\x01\x02\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, schema, message []byte) {
		items, _ := scan(schema, bytes.NewReader(message))
		if len(items) > len(message) {
			t.Errorf("%d items came of %d bytes", len(items), len(message))
		}
		for _, i := range items {
			_ = kiwi.Decode(i.Later, &item{})
		}
	})
}
