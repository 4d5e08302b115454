package cli

import (
	"context"
	"errors"

	"mcptray/internal/base/text"
	"mcptray/internal/setup/credential"
)

// saveToken asks a person first if the token is another account's, or needs a download.
func (c *cli) saveToken(ctx context.Context, name, variable string, pasted credential.Pasted) (credential.Token, error) {
	token, err := c.manager.SetToken(ctx, name, variable, pasted)
	if pasted.Agreed || !c.agreesToAccount(ctx, err) && !c.agreesToFetch(ctx, err) {
		return token, withYes(err)
	}
	pasted.Agreed = true
	return c.manager.SetToken(ctx, name, variable, pasted)
}

func (c *cli) agreesToAccount(ctx context.Context, err error) bool {
	other, isOther := errors.AsType[*credential.OtherAccountError](err)
	return isOther && c.interactive() && c.agrees(ctx, other.Cause()+"\n"+text.T("Replace it? [y/N] "))
}
