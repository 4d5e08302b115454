// Package stash keeps what a server has downloaded, for every copy of it and across restarts.
package stash

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"mcptray/internal/base/atomicfile"
	"mcptray/servers/kit"
)

// What has gone longest unused goes first.
const (
	maxSize = 1 << 30
	maxIdle = 90 * 24 * time.Hour
)

// A Stash is an owner-only folder, of limited size. Each file is a line with its Label, and then
// the download as it came, so that a later version of the server can read more from it.
type Stash struct{ kit.Shelf }

// A Label says which version of something a download is.
type Label struct {
	Stamp   string    `json:"stamp,omitempty"` // changes whenever the original does; empty if unknown
	Fetched time.Time `json:"fetched"`
	Sum     uint32    `json:"crc32,omitempty"` // of the download, if Save kept it
}

func (l Label) summing(content []byte) Label {
	l.Sum = crc32.ChecksumIEEE(content)
	return l
}

func (l Label) line() []byte {
	line, _ := json.Marshal(l) // it fails only for a year beyond 9999
	return append(line, '\n')
}

// Name gives the name for a thing, safe on any file system.
func Name(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Put keeps content, whole or not at all.
func (s Stash) Put(name string, label Label, content io.Reader) error {
	whole := io.MultiReader(bytes.NewReader(label.line()), content)
	return atomicfile.Save(s.Path(name), whole, atomicfile.Options{Volatile: true})
}

// Save is Put with a checksum, by which Get knows if the file is damaged later, as by a power cut.
func (s Stash) Save(name string, label Label, content []byte) error {
	return s.Put(name, label.summing(content), bytes.NewReader(content))
}

// Trim brings the stash within its size. Call it after a download, or a batch of them.
func (s Stash) Trim() { s.Prune(maxIdle, maxSize) }

// Read gives what is kept under name to use, which need not read it.
func (s Stash) Read(name string, use func(Label, io.Reader) error) error {
	file, err := os.Open(s.Path(name))
	if err != nil {
		return err
	}
	defer file.Close()
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now()) // at worst it goes sooner
	content := bufio.NewReader(file)
	line, _ := content.ReadSlice('\n')
	var label Label
	if err := json.Unmarshal(line, &label); err != nil {
		return err
	}
	if label.Fetched.IsZero() {
		return errors.New("the file has no label")
	}
	return use(label, content)
}

// Label describes what is kept under name. It is zero if nothing is.
func (s Stash) Label(name string) (label Label) {
	_ = s.Read(name, func(l Label, _ io.Reader) error {
		label = l
		return nil
	})
	return label
}

// Get is Read for something small. It reports false if that is missing or damaged.
func (s Stash) Get(name string) (label Label, content []byte, ok bool) { return get(s.Read, name) }

func get(read func(string, func(Label, io.Reader) error) error, name string) (label Label, content []byte, ok bool) {
	err := read(name, func(l Label, r io.Reader) (err error) {
		label = l
		content, err = io.ReadAll(r)
		return err
	})
	intact := label.Sum == 0 || label.Sum == crc32.ChecksumIEEE(content)
	return label, content, err == nil && len(content) > 0 && intact
}

// GetPicture is Get for what may be a picture. Earlier versions gave those no checksum, so their end is checked.
func (s Stash) GetPicture(name string) (label Label, content []byte, ok bool) {
	label, content, ok = s.Get(name)
	return label, content, ok && (label.Sum != 0 || !isCutShort(content))
}

// lastBytes are how each kind of picture ends.
var lastBytes = map[string]string{
	".png": "IEND\xaeB`\x82", ".jpg": "\xff\xd9", ".gif": "\x00;", ".svg": "</svg>", ".pdf": "%%EOF",
}

// isCutShort reports whether content starts as a picture does, and does not end as one.
func isCutShort(content []byte) bool {
	kind := mimetype.Detect(content).Extension()
	if kind == ".webp" { // it starts with its size
		return int64(binary.LittleEndian.Uint32(content[4:]))+8 > int64(len(content))
	}
	return !bytes.HasSuffix(bytes.TrimSpace(content), []byte(lastBytes[kind]))
}
