package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcptray/internal/manager"
)

// ask reads one line, from a person or a pipe.
func (c *cli) ask(ctx context.Context, question string) (string, error) {
	_, _ = fmt.Fprint(c.err, question)
	answer, err := await(ctx, func() (string, error) {
		lines := bufio.NewScanner(c.in)
		lines.Scan()
		return strings.TrimSpace(lines.Text()), lines.Err()
	})
	if !c.interactive() { // nothing echoed the line's end
		_, _ = fmt.Fprintln(c.err)
	}
	return answer, err
}

func (c *cli) interactive() bool { return term.IsTerminal(int(c.in.Fd())) }

// readSecret prompts without echo on a terminal, and otherwise reads all that is piped in.
func (c *cli) readSecret(ctx context.Context, prompt string) (string, error) {
	if !c.interactive() {
		return await(ctx, func() (string, error) {
			decoded := transform.NewReader(c.in, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
			secret, err := io.ReadAll(io.LimitReader(decoded, 2*manager.MaxToken))
			return string(secret), err
		})
	}
	fd := int(c.in.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	defer func() {
		_ = term.Restore(fd, state) // after Ctrl+C too
		_, _ = fmt.Fprintln(c.err)
	}()
	_, _ = fmt.Fprint(c.err, prompt)
	return await(ctx, func() (string, error) {
		secret, err := term.ReadPassword(fd)
		return string(secret), err
	})
}

// await lets ctx end the wait for a read, which then ends with the process.
func await(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
