package keychain

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zalando/go-keyring"
)

// A secret that fits is one item. A longer one is base64 cut into parts, and its item holds an
// index that names them. Parts get new names at each save and the index is written last, so a
// reader never mixes two secrets.
const (
	itemSize    = 2400 // Windows takes 2,560 bytes, macOS about 3,000
	indexPrefix = "mcptray-parts:"
	indexFormat = indexPrefix + "%d:%s" // the number of parts, and the tag in their names
)

func partName(name, tag string, i int) string { return fmt.Sprintf("%s#%s.%d", name, tag, i) }

// partsOf returns the names of the parts that item refers to, or nil if it is the secret itself.
func partsOf(name, item string) []string {
	var count int
	var tag string
	if _, err := fmt.Sscanf(item, indexFormat, &count, &tag); err != nil {
		return nil
	}
	var names []string
	for i := range min(count, 2*MaxSize/itemSize) {
		names = append(names, partName(name, tag, i))
	}
	return names
}

func load(name string) (string, error) {
	item, err := keyring.Get(service, name)
	parts := partsOf(name, item)
	if err != nil || parts == nil {
		return item, err
	}
	var encoded strings.Builder
	for _, part := range parts {
		piece, err := keyring.Get(service, part)
		if err != nil {
			return "", err
		}
		encoded.WriteString(piece)
	}
	secret, err := base64.StdEncoding.DecodeString(encoded.String())
	return string(secret), err
}

func save(name, secret string) error {
	old, err := keyring.Get(service, name)
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	item := secret
	var parts []string
	if len(secret) > itemSize || strings.HasPrefix(secret, indexPrefix) {
		tag := rand.Text()[:8]
		for piece := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(secret)), itemSize) {
			part := partName(name, tag, len(parts))
			if err := put(part, string(piece)); err != nil {
				return errors.Join(err, remove(parts...))
			}
			parts = append(parts, part)
		}
		item = fmt.Sprintf(indexFormat, len(parts), tag)
	}
	if err := put(name, item); err != nil {
		return errors.Join(err, remove(parts...))
	}
	return remove(partsOf(name, old)...)
}

// put reads the item back: on macOS the write goes through a helper program, whose exit status
// is all that go-keyring looks at.
func put(name, item string) error {
	if err := keyring.Set(service, name, item); err != nil {
		return err
	}
	stored, err := keyring.Get(service, name)
	if errors.Is(err, keyring.ErrNotFound) || err == nil && stored != item {
		return errors.New("the keychain did not keep the secret")
	}
	return err
}

func erase(name string) error {
	item, err := keyring.Get(service, name)
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return remove(append(partsOf(name, item), name)...)
}

func remove(names ...string) error {
	for _, name := range names {
		if err := keyring.Delete(service, name); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return err
		}
	}
	return nil
}
