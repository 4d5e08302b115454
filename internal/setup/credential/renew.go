package credential

import (
	"context"
	"time"

	"mcptray/internal/base/health"
	"mcptray/internal/base/oauth"
)

// holdLimit is how long new tokens are held in memory when neither the disk nor the keychain will take them.
const holdLimit = 10 * time.Minute

// A Renewal asks for a token to use in the place of one that is due, or that was turned away.
type Renewal struct {
	Server, Title string
	Origin        string // of the address that it will be sent to
	Spent         string // the token that will not do
}

// Renewed is the answer.
type Renewed struct {
	Access  oauth.Access
	Problem *health.Problem
}

// Renew spends the refresh token, unless another copy has done so meanwhile. From then on ctx no longer stops it.
func (s Store) Renew(ctx context.Context, r Renewal) Renewed {
	access, err := s.renew(ctx, r)
	return Renewed{access, health.From(err)}
}

func (s Store) renew(ctx context.Context, r Renewal) (oauth.Access, error) {
	t, err := s.takeTurn(ctx, r.Server, launcherLimit)
	if err != nil {
		return oauth.Access{}, err
	}
	defer t.end()
	grant, err := t.load(ctx)
	switch {
	case err != nil:
		return oauth.Access{}, err
	case grant.For != r.Origin:
		return oauth.Access{}, oauth.Ended(r.Title)
	case grant.Access.Fresh() && grant.Access.Token != r.Spent:
		return grant.Access, nil
	}
	ctx = context.WithoutCancel(ctx)
	renewed, refused := serviceAt(r.Title, grant.For).Renew(ctx, grant)
	if refused != nil {
		if encodeGrant(renewed) != encodeGrant(grant) {
			_ = t.replace(ctx, renewed) // or else the service says so again
		}
		return oauth.Access{}, refused
	}
	err = t.replace(ctx, renewed)
	for began := time.Now(); err != nil && time.Since(began) < holdLimit; {
		time.Sleep(2 * time.Second)
		err = t.replace(ctx, renewed)
	}
	return renewed.Access, err
}
