package manager

import (
	"context"
	"errors"
	"slices"

	"mcptray/clientconfig"
	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/text"
)

// An Uninstall is what it takes for AI apps to stop using MCP Tray.
type Uninstall struct {
	Actions []Action
	Steps   []string // one for each action
}

// PlanUninstall changes nothing.
func (m *Manager) PlanUninstall() (plan Uninstall) {
	for _, app := range m.readApps() {
		for _, e := range app.Entries {
			if e.Server == "" {
				continue
			}
			step := text.T("%s is taken out of %s.", e.Name, app.Name)
			if change, imported := app.importOf(e.Name, e.Server); imported {
				step = text.T("%s in %s goes back to what it was.", e.Name, app.Name)
				if len(change.Tokens) > 0 {
					step = text.T("%s That puts %s back in plain text.", step, text.List(change.Tokens))
				}
			}
			plan.Actions, plan.Steps = append(plan.Actions, Action{Verb: store.Withdraw, Client: app.ID, Name: e.Name}), append(plan.Steps, step)
		}
	}
	return plan
}

func (a App) importOf(entry, server string) (store.Change, bool) {
	for _, change := range slices.Backward(a.ledger.Changes) {
		if imports(change) && change.Entry == entry && change.Server == server {
			return change, true
		}
	}
	return store.Change{}, false
}

func (j *job) withdraw(ctx context.Context) error {
	server := serverOf(j.app.entries[j.Name])
	if server == "" {
		return nil
	}
	change, imported := j.app.importOf(j.Name, server)
	if !imported {
		change = store.Change{Entry: j.Name, Server: server}
	}
	return j.revert(ctx, change)
}

// Purge deletes every token, and all else that MCP Tray has stored. No AI app may still use it.
func (m *Manager) Purge(ctx context.Context) error {
	if len(m.PlanUninstall().Actions) > 0 {
		return health.Invalid(text.T("An AI app still uses MCP Tray, so its tokens and data were kept."), text.T("Uninstall again once that app has quit."))
	}
	names, err := m.store.Names()
	for _, name := range names {
		err = errors.Join(err, m.Remove(ctx, name))
	}
	if err != nil {
		return err
	}
	_, end, err := m.begin(ctx)
	if err != nil {
		return err
	}
	for _, c := range clientconfig.Clients {
		err = errors.Join(err, m.store.ForgetApp(c.ID))
	}
	end() // which empties the vault, now that nothing refers to it
	if left, _ := m.store.Vault(); len(left) > 0 && err == nil {
		err = health.Invalid(text.T("Some copies of tokens could not be deleted from your keychain."), text.T("Unlock it, then uninstall again."))
	}
	if err != nil {
		return err
	}
	if err := m.store.Destroy(); err != nil { // Windows keeps a program that is running
		return &health.Problem{
			Code: health.Unknown, Details: err.Error(),
			Message: text.T("The tokens are deleted, but some of MCP Tray's files are still in use."),
			Next:    text.T("Quit your AI apps, then delete the folder %s", m.store.Dir),
		}
	}
	return nil
}
