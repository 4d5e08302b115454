package files

import (
	"bytes"
	"context"
	"encoding/asn1"
	"errors"
	"io"
	"regexp"

	"mcptray/internal/base/lazy"
)

// maxKeySize is well above the length of a private key, so some text is part of one only if the key
// starts within this many bytes of it.
const maxKeySize = 64 << 10

var errPrivateKey = errors.New("a private key")

// keyForms are the ways in which a private key is saved as text. Each asks for some of the key
// itself, so that a guide or a program that only speaks of keys can be read.
var keyForms = []struct {
	hint    string // quick to look for
	pattern func() *regexp.Regexp
}{
	// PEM, OpenSSH, ssh.com and PGP, also as a string in JSON or in code.
	{"PRIVATE KEY", lazy.Regexp(`BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)? ?-{4,5}` +
		`([^-]|-[^-]){0,400}?([A-Za-z0-9+/]|\\/){40}`)},
	{"Private-Lines:", lazy.Regexp(`Private-Lines: \d+\s+[A-Za-z0-9+/]{20}`)}, // PuTTY
	{"AGE-SECRET-KEY-1", lazy.Regexp(`AGE-SECRET-KEY-1[A-Z0-9]{58}`)},
	{"PrivateKey", lazy.Regexp(`PrivateKey ?= ?[A-Za-z0-9+/]{43}=`)},     // WireGuard
	{"-key-data", lazy.Regexp(`client-key-data"?: "?[A-Za-z0-9+/]{40}`)}, // Kubernetes
	{"OpenVPN Static key", lazy.Regexp(`BEGIN OpenVPN Static key V1-{5}\s+[0-9a-f]{32}`)},
	{`"kty"`, lazy.Regexp(`"d"\s*:\s*"[\w-]{40}`)}, // a JSON Web Key
}

// holdsKey reports whether data is a private key, or has one anywhere in it as text.
func holdsKey(data []byte) bool {
	if isBinaryKey(data) {
		return true
	}
	if bytes.IndexByte(data, 0) >= 0 {
		data = bytes.ReplaceAll(data, []byte{0}, nil) // which leaves the ASCII of UTF-16
	}
	for _, form := range keyForms {
		if bytes.Contains(data, []byte(form.hint)) && form.pattern().Match(data) {
			return true
		}
	}
	return false
}

// isBinaryKey knows Java's key stores, and DER. PKCS #1, #8 and #12 and SEC 1 are each a sequence that
// starts with a version from 0 to 3; a certificate or a public key starts otherwise.
func isBinaryKey(data []byte) bool {
	var plain struct {
		Version int
		Body    asn1.RawValue
	}
	var encrypted struct { // PKCS #8, with a password
		Method struct{ ID asn1.ObjectIdentifier }
		Key    []byte
	}
	switch {
	case bytes.HasPrefix(data, []byte("\xfe\xed\xfe\xed")), bytes.HasPrefix(data, []byte("\xce\xce\xce\xce\x00")):
		return true
	case isDER(data, &plain):
		return plain.Version >= 0 && plain.Version <= 3
	}
	return isDER(data, &encrypted)
}

func isDER[T any](data []byte, shape *T) bool {
	rest, err := asn1.Unmarshal(data, shape)
	return err == nil && len(rest) == 0
}

// checkNoKey fails with errPrivateKey if text holds one between two positions, which may be past its ends.
func checkNoKey(ctx context.Context, text *io.SectionReader, from, to int64) error {
	const step = 1 << 20
	from, to = max(from, 0), min(to, text.Size())
	buffer := make([]byte, min(to-from, step+maxKeySize))
	for ; from < to; from += step {
		n, err := text.ReadAt(buffer[:min(int64(len(buffer)), to-from)], from)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if holdsKey(buffer[:n]) {
			return errPrivateKey
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// checkNoKey looks at the start of the file only, since it may be a film.
func (f file) checkNoKey(ctx context.Context) error {
	return checkNoKey(ctx, io.NewSectionReader(f, 0, f.info.Size()), 0, maxKeySize)
}
