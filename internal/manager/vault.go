package manager

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"

	"mcptray/clientconfig"
	"mcptray/internal/atomicfile"
	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/text"
	"mcptray/keychain"
)

// A vault keeps secrets out of ledgers and backups. The keychain holds each one, and they have a
// reference in its place, for as long as any of them needs it. It is used under the store's lock.
type vault struct {
	*Manager
	items []store.Sealed
	texts map[string]string // by id; nil until the keychain has been read
}

const referenceStart = "{{in-keychain:"

func reference(id string) string { return referenceStart + id + "}}" }

// vaultItem is a sealed text's name in the keychain. No server's name has a dot.
func vaultItem(id string) string { return itemName(".backup", id) }

func (v *vault) open(ctx context.Context) (err error) {
	if v.texts != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, keychainLimit)
	defer cancel()
	if v.items, err = v.store.Vault(); err != nil {
		return err
	}
	texts := map[string]string{}
	for _, item := range v.items {
		if text, err := v.keychain().Get(ctx, vaultItem(item.ID)); err == nil {
			texts[item.ID] = text
		} else if !errors.Is(err, keychain.ErrNotFound) {
			return keychainProblem(err)
		}
	}
	v.texts = texts
	return nil
}

// keep puts texts in the vault. Those that are imported are also taken out of every backup.
func (v *vault) keep(ctx context.Context, imported bool, texts ...string) error {
	if len(texts) == 0 {
		return nil
	}
	if err := v.open(ctx); err != nil {
		return err
	}
	for _, text := range texts {
		i := slices.IndexFunc(v.items, func(item store.Sealed) bool { return v.texts[item.ID] == text })
		if i < 0 {
			id := rand.Text()[:16]
			if err := v.saveExactly(ctx, vaultItem(id), text); err != nil {
				return errors.Join(err, v.store.SaveVault(v.items))
			}
			i, v.items, v.texts[id] = len(v.items), append(v.items, store.Sealed{ID: id}), text
		}
		v.items[i].Imported = v.items[i].Imported || imported
	}
	err := v.store.SaveVault(v.items)
	for _, path := range v.backupFiles() {
		if content, _ := os.ReadFile(path); imported {
			if sealed := clientconfig.Rewritten(content, v.sealer(ctx)); !bytes.Equal(sealed, content) {
				err = errors.Join(err, atomicfile.Write(path, bytes.NewReader(sealed), atomicfile.Options{}))
			}
		}
	}
	return err
}

func (v *vault) backupFiles() (paths []string) {
	for _, c := range clientconfig.Clients {
		paths = append(paths, clientconfig.File{Backups: v.store.BackupDir(c.ID)}.BackupFiles()...)
	}
	return paths
}

// sealer is for backups, which are true copies but for the tokens that have been imported.
func (v *vault) sealer(ctx context.Context) func(string) string {
	return func(text string) string { return v.seal(ctx, text, true) }
}

// seal puts references in the place of what the vault holds. A keychain that cannot be read is no
// reason to go without a backup.
func (v *vault) seal(ctx context.Context, text string, onlyImported bool) string {
	items, _ := v.store.Vault()
	items = slices.DeleteFunc(items, func(item store.Sealed) bool { return onlyImported && !item.Imported })
	if text == "" || len(items) == 0 || v.open(ctx) != nil {
		return text
	}
	slices.SortFunc(items, func(a, b store.Sealed) int { return cmp.Compare(len(v.texts[b.ID]), len(v.texts[a.ID])) })
	var pairs []string
	for _, item := range v.items { // a short secret may be a part of a reference
		pairs = append(pairs, reference(item.ID), reference(item.ID))
	}
	for _, item := range items {
		if secret := v.texts[item.ID]; secret != "" {
			pairs = append(pairs, secret, reference(item.ID))
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (v *vault) unseal(ctx context.Context, sealed string) (string, error) {
	if !strings.Contains(sealed, referenceStart) {
		return sealed, nil
	}
	if err := v.open(ctx); err != nil {
		return "", err
	}
	var pairs []string
	for id, secret := range v.texts {
		pairs = append(pairs, reference(id), secret)
	}
	if whole := strings.NewReplacer(pairs...).Replace(sealed); !strings.Contains(whole, referenceStart) {
		return whole, nil
	}
	return "", &health.Problem{
		Code:    health.TokenMissing,
		Message: text.T("A token that this needs is no longer in your keychain, so nothing was changed."),
		Next:    text.T("Add that server again, with a new token."),
	}
}

// sweep deletes what nothing refers to any more. What fails now is tried after the next change.
func (v *vault) sweep(ctx context.Context) {
	items, _ := v.store.Vault()
	unused := slices.Clone(items)
	spare := func(text string) string {
		unused = slices.DeleteFunc(unused, func(item store.Sealed) bool { return strings.Contains(text, reference(item.ID)) })
		return text
	}
	for _, c := range clientconfig.Clients {
		ledger, err := v.store.Ledger(c.ID)
		if err != nil || len(unused) == 0 {
			return
		}
		for _, known := range ledger.Known {
			spare(known.Text)
		}
		for _, change := range ledger.Changes {
			spare(change.Before)
		}
	}
	for _, path := range v.backupFiles() {
		if !slices.ContainsFunc(unused, func(item store.Sealed) bool { return item.Imported }) {
			break
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return
		}
		clientconfig.Rewritten(content, spare)
	}
	if len(unused) > 0 {
		ctx, cancel := context.WithTimeout(ctx, glanceLimit)
		defer cancel()
		_ = v.store.SaveVault(slices.DeleteFunc(items, func(item store.Sealed) bool {
			return slices.Contains(unused, item) && v.keychain().Delete(ctx, vaultItem(item.ID)) == nil
		}))
	}
}
