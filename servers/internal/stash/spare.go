package stash

import (
	"bytes"
	"compress/flate"
	"io"
	"maps"
	"slices"
	"time"
)

// maxSpare bounds the memory that stands in for the disk. A design shrinks to a tenth in it.
const maxSpare = 256 << 20

// A held is a download that the disk did not take.
type held struct {
	label  Label
	packed []byte
	cause  error     // why it is not on disk
	retry  time.Time // when to try the disk again
}

func pack(label Label, content io.Reader, cause error) (held, error) {
	var packed bytes.Buffer
	w, err := flate.NewWriter(&packed, flate.BestSpeed)
	if err != nil {
		return held{}, err
	}
	if _, err := io.Copy(w, content); err != nil {
		return held{}, err
	}
	if err := w.Close(); err != nil {
		return held{}, err
	}
	return held{label: label, packed: packed.Bytes(), cause: cause}, nil
}

func (h held) content() io.Reader { return flate.NewReader(bytes.NewReader(h.packed)) }

// trimSpare lets the oldest go while there is too much. The newest stays, whatever its size.
func (p *Paid) trimSpare() {
	p.placing.Lock()
	defer p.placing.Unlock()
	all := maps.Collect(p.spare.All())
	newestFirst := slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		return all[b].label.Fetched.Compare(all[a].label.Fetched)
	})
	size := 0
	for i, name := range newestFirst {
		size += len(all[name].packed)
		if i > 0 && size > maxSpare {
			p.spare.Delete(name)
		}
	}
}
