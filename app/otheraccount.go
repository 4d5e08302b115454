package app

import (
	"context"
	"errors"

	"mcptray/app/ui"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/credential"
)

// saveToken asks first if the token is another account's. If the user declines, done gets a cancellation.
func (w *window) saveToken(name, variable string, pasted credential.Pasted, done func(error)) {
	w.perform(text.T("Saving the token"), func(ctx context.Context) error {
		_, err := w.manager.SetToken(ctx, name, variable, pasted)
		return err
	}, func(err error) {
		other, isOther := errors.AsType[*credential.OtherAccountError](err)
		if !isOther {
			done(err)
			return
		}
		done(context.Canceled)
		pasted.Agreed = true
		replace := ui.Dangerous(text.T("Use %s", other.Now), func() { w.saveToken(name, variable, pasted, done) })
		both := ui.Note(text.T("To use both, cancel and add a second server."))
		w.Ask(text.T("Change to another account?"), ui.Stack(ui.GapSmall, ui.Paragraph(other.Cause()), both), replace)
	})
}
