package doctor

import (
	"context"
	"crypto/tls"
	"errors"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"mcptray/internal/base/lazy"
)

// dialLimit leaves time for Windows, which tries a closed port for about two seconds.
const dialLimit = 3 * time.Second

var (
	// localPort finds a port of this computer's, also as Python words one.
	localPort = lazy.Regexp(`(?:127\.0\.0\.1|localhost|::1\]?)(?::|', (?:port=)?)(\d{1,5})\b`)
	// ownPlace is in the name of an address at which a server itself listens, or that it can do without.
	ownPlace = lazy.Regexp(`(?i)redirect|callback|listen|bind|origin|public|proxy|cors|otel|otlp|hook|issuer|auth|mcp_|` +
		`registry|index|mirror`)
)

func portsIn(words string) (ports []string) {
	for _, found := range localPort().FindAllStringSubmatch(words, -1) {
		ports = append(ports, found[1])
	}
	return ports
}

// portsAsked are those of the addresses on this computer that a patient's entry tells it to ask.
func (p *patient) portsAsked() (ports []string) {
	note := func(name, value string) {
		if strings.Contains(value, "://") && !ownPlace().MatchString(name) {
			ports = append(ports, portsIn(value)...)
		}
	}
	before := ""
	for _, word := range p.command() {
		option, _, _ := strings.Cut(word, "://")
		note(before+option, word)
		before = word
	}
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		note(name, p.invocation.Env[name])
	}
	return ports
}

// portsPaired are those that its variables give beside a host, as in DB_HOST and DB_PORT.
func (p *patient) portsPaired() (ports []string) {
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		if stem, isHost := strings.CutSuffix(name, "HOST"); isHost && stem != "" && !ownPlace().MatchString(name) {
			ports = append(ports, portsIn(p.invocation.Env[name]+":"+p.invocation.Env[stem+"PORT"])...)
		}
	}
	return ports
}

// portsAlone are those that its variables give with no host at all, as in EDITOR_PORT.
func (p *patient) portsAlone() (ports []string) {
	if p.givesOtherHost() {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.invocation.Env)) {
		stem, isPort := strings.CutSuffix(name, "_PORT")
		if isPort && !ownPlace().MatchString(name) && p.invocation.Env[stem+"_HOST"] == "" {
			ports = append(ports, portsIn("localhost:"+p.invocation.Env[name])...)
		}
	}
	return ports
}

// listens reports whether something takes a connection at an address, to which nothing is then sent.
func listens(ctx context.Context, address string) bool {
	connection, err := (&net.Dialer{Timeout: dialLimit}).DialContext(ctx, "tcp", address)
	if err == nil {
		_ = connection.Close()
	}
	return err == nil
}

// speaksTLS reports whether an address shows a certificate, trusted or not.
func speaksTLS(ctx context.Context, address string) bool {
	connection, err := (&tls.Dialer{NetDialer: &net.Dialer{Timeout: dialLimit}}).DialContext(ctx, "tcp", address)
	if err == nil {
		_ = connection.Close()
	}
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return err == nil || isUntrusted
}
