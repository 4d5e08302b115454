package launcher

import (
	"context"
	"io"
	"time"
)

// pipes are the launcher's side of its connection to the client.
type pipes struct {
	frames    <-chan frame    // closes when the client hangs up
	broken    <-chan struct{} // closes when the client can no longer be written to
	cancelled <-chan struct{}
	out       chan string
	stop      chan struct{}
}

func newPipes(ctx context.Context, in io.Reader, out io.Writer) *pipes {
	received := make(chan frame)
	p := &pipes{frames: received, cancelled: ctx.Done(), out: make(chan string, 16), stop: make(chan struct{})}
	p.broken = finished(func() { writeLines(out, p.out, p.stop) })
	go func() {
		defer close(received)
		for f := range frames(in, maxLine) {
			select {
			case received <- f:
			case <-p.stop:
				return
			}
		}
	}()
	return p
}

// send waits for a client that is slow to read, which in turn slows the server, as a pipe would.
func (p *pipes) send(line string) {
	select {
	case p.out <- line: // before the others, so that the last answers go out after a signal too
		return
	default:
	}
	select {
	case p.out <- line:
	case <-p.broken:
	case <-p.cancelled:
	}
}

// close waits for the client to take the last lines, but not for long once it has signalled.
func (p *pipes) close() {
	close(p.stop)
	select {
	case <-p.broken:
	case <-p.cancelled:
		within(100*time.Millisecond, p.broken)
	}
}
