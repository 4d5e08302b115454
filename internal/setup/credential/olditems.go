package credential

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/base/charset"
	"mcptray/internal/base/lazy"
	"mcptray/keychain"
)

// The first release kept each token that it found in an app's file as a keychain item of its own, with a
// reference to that in its ledgers and backups. These old items go once all of those have been sealed.

const (
	referenceStart = "{{in-keychain:"
	oldID          = `[A-Z2-7]{16}`
)

var oldReference = lazy.Regexp(regexp.QuoteMeta(referenceStart) + `(` + oldID + `)\}\}`)

// oldItemsIn returns the ids of the items that content refers to, each once.
func oldItemsIn(content []byte) (ids []string) {
	text, _ := charset.Decode(content, charset.UTF8)
	for _, match := range oldReference().FindAllSubmatch(text, -1) {
		ids = append(ids, string(match[1]))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// WithOldItems puts in each item that content refers to, and that the keychain still has.
func (s Store) WithOldItems(ctx context.Context, content []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, userLimit)
	defer cancel()
	var pairs []string
	for _, id := range oldItemsIn(content) {
		secret, err := s.secrets().Get(ctx, itemName(vaultName, id))
		if err == nil {
			pairs = append(pairs, referenceStart+id+"}}", secret)
		} else if !errors.Is(err, keychain.ErrNotFound) {
			return nil, problemOf(err)
		}
	}
	if len(pairs) == 0 {
		return content, nil
	}
	return clientconfig.Rewritten(content, strings.NewReplacer(pairs...).Replace), nil
}

// NoteOldItems makes known those that some files refer to, and those in the first release's own list. That is
// only searched, and so may be damaged.
func (s Store) NoteOldItems(paths ...string) error {
	list, _ := os.ReadFile(s.Files.OldVaultFile())
	ids := regexp.MustCompile(oldID).FindAllString(string(list), -1)
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		ids = append(ids, oldItemsIn(content)...)
	}
	for _, id := range ids {
		if err := s.Files.NoteItem(itemName(vaultName, id)); err != nil {
			return err
		}
	}
	return os.RemoveAll(s.Files.OldVaultFile())
}

func (s Store) oldItems() []string {
	return slices.DeleteFunc(s.Files.Items(), func(item string) bool {
		return item == keyItem || !strings.HasPrefix(item, itemName(vaultName, ""))
	})
}

// HasOldItems reports whether any may be left.
func (s Store) HasOldItems() bool {
	_, err := os.Stat(s.Files.OldVaultFile())
	return err == nil || len(s.oldItems()) > 0
}

// DeleteOldItems is for when nothing refers to them any more.
func (s Store) DeleteOldItems(ctx context.Context) error {
	return s.deleteItems(ctx, glanceLimit, s.oldItems())
}
