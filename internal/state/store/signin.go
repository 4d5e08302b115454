package store

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"mcptray/internal/base/atomicfile"
)

// The sign-ins folder has, for a server that signs in:
//
//	NAME.lock    held by whoever reads or changes its tokens
//	NAME.sealed  its newest tokens, sealed, for as long as the keychain has not taken them

// LockSignIn has the users of one server's sign-in take turns. Take the store's Lock first, or not at all.
func (s Store) LockSignIn(ctx context.Context, name string) (unlock func(), _ error) {
	return atomicfile.Lock(ctx, s.path("sign-ins", name+".lock"))
}

func (s Store) sealedSignInFile(name string) string { return s.path("sign-ins", name+".sealed") }

// SealedSignIn returns what SaveSealedSignIn left, or "".
func (s Store) SealedSignIn(name string) string {
	sealed, _ := atomicfile.Read(s.sealedSignInFile(name))
	return string(sealed)
}

// SaveSealedSignIn keeps it through a crash. Hold the sign-in's lock.
func (s Store) SaveSealedSignIn(name, sealed string) error {
	return atomicfile.Write(s.sealedSignInFile(name), strings.NewReader(sealed), atomicfile.Options{})
}

// DeleteSealedSignIn removes it, if it is there.
func (s Store) DeleteSealedSignIn(name string) error {
	if err := atomicfile.Remove(s.sealedSignInFile(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
