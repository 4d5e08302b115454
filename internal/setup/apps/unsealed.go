package apps

import (
	"context"
	"os"
	"path/filepath"

	"mcptray/clientconfig"
	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/credential"
	"mcptray/internal/state/definition"
	"mcptray/internal/state/store"
)

// The store may have secrets in plain text if it was written with no keychain, or by the first release.

// Backup returns a backup of an AI app's file as that was, secrets included.
func (e *Editor) Backup(ctx context.Context, path string) ([]byte, error) {
	c, err := clientconfig.File{Backups: filepath.Dir(path)}.ReadBackup(path)
	if err != nil {
		return nil, health.Invalid(text.T("That is not one of MCP Tray's backups."),
			text.T("They are in %s", e.Host.Store.BackupDir("")))
	}
	vault := credential.Vault{Store: e.Host.Tokens}
	return vault.Whole(ctx, c)
}

func (e *Editor) plainBackups() []string {
	paths := clientconfig.File{Backups: e.Host.Store.DamagedDir()}.PlainBackups()
	for _, c := range clientconfig.Clients {
		paths = append(paths, clientconfig.File{Backups: e.Host.Store.BackupDir(c.ID)}.PlainBackups()...)
	}
	return paths
}

func (e *Editor) unsealedLedgers() (clients []string) {
	for _, c := range clientconfig.Clients {
		if !e.Host.Store.LedgerIsSealed(c.ID) {
			clients = append(clients, c.ID)
		}
	}
	return clients
}

// unscreened lists the servers that were pasted or imported when secrets were known only by their shapes.
func (e *Editor) unscreened() (all []definition.Server) {
	names, _ := e.Host.Store.Names()
	for _, name := range names {
		server, err := e.Host.Server(name)
		if err == nil && !server.Screened && server.Form.Kind == "" && server.Form.TakesAnyToken {
			all = append(all, server.Server)
		}
	}
	return all
}

func (e *Editor) hasPlainSecrets() bool {
	return e.Host.Tokens.HasOldItems() || len(e.plainBackups())+len(e.unsealedLedgers())+len(e.unscreened()) > 0
}

func (b *batch) noteOldItems() error {
	paths := b.plainBackups()
	for _, client := range b.unsealedLedgers() {
		paths = append(paths, b.store.LedgerFile(client))
	}
	return b.vault.NoteOldItems(paths...)
}

// sealPlainSecrets stops at the first for which the keychain fails.
func (b *batch) sealPlainSecrets(ctx context.Context) error {
	for _, server := range b.unscreened() {
		if err := b.vault.Screen(ctx, server); err != nil {
			return err
		}
	}
	for _, client := range b.unsealedLedgers() {
		if err := b.sealLedger(ctx, client); err != nil {
			return err
		}
	}
	for _, path := range b.plainBackups() {
		if err := b.sealBackup(ctx, path); err != nil {
			return err
		}
	}
	return b.vault.DeleteOldItems(ctx)
}

func (b *batch) sealLedger(ctx context.Context, client string) error {
	ledger, err := b.soundLedger(ctx, client)
	if err != nil {
		return err
	}
	for name, known := range ledger.Known {
		if known.Text, err = b.resealed(ctx, known.Text); err != nil {
			return err
		}
		ledger.Known[name] = known
	}
	var changes []*store.Change
	for i := range ledger.Changes {
		changes = append(changes, &ledger.Changes[i])
	}
	if ledger.Begun != nil {
		changes = append(changes, &ledger.Begun.Change)
	}
	for _, change := range changes {
		if change.Verb == store.Repair { // it has a backup's name there
			continue
		}
		if change.Before, err = b.resealed(ctx, change.Before); err != nil {
			return err
		}
	}
	ledger.Sealed = true
	return b.store.SaveLedger(client, ledger)
}

func (b *batch) resealed(ctx context.Context, entry string) (string, error) {
	whole, err := b.vault.WithOldItems(ctx, []byte(entry))
	if err != nil {
		return "", err
	}
	return b.vault.Seal(ctx, string(whole))
}

func (b *batch) sealBackup(ctx context.Context, path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if content, err = b.vault.WithOldItems(ctx, content); err != nil {
		return err
	}
	c, err := b.vault.Copy(ctx, content)
	if err != nil {
		return err
	}
	return clientconfig.ReplaceBackup(path, content, c)
}
