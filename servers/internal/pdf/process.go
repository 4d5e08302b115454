package pdf

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"mcptray/internal/base/procgroup"
)

// An engine is the server's end of an engine's process.
type engine struct {
	in      *json.Encoder
	replies chan reply    // closed when the process has ended
	stopped chan struct{} // closed by stop
	stop    func()
	ready   bool
	idle    *time.Timer // stops it
}

func startEngine(folder string) (*engine, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, engineFlag+folder) //nolint:noctx // It outlives the call that starts it; stop ends it.
	cmd.Env = []string{}
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	group, err := procgroup.Start(cmd, false) // a stuck engine does not notice that its input has closed
	if err != nil {
		return nil, err
	}
	e := &engine{in: json.NewEncoder(in), replies: make(chan reply), stopped: make(chan struct{})}
	e.stop = sync.OnceFunc(func() {
		close(e.stopped)
		group.Kill()
	})
	go func() {
		e.listen(json.NewDecoder(out))
		e.stop()
		close(e.replies)
		_ = cmd.Wait()
	}()
	return e, nil
}

func (e *engine) listen(out *json.Decoder) {
	for {
		var m reply
		if out.Decode(&m) != nil {
			return
		}
		select {
		case e.replies <- m:
		case <-e.stopped:
			return
		}
	}
}

// wake reports whether an idle engine is still there, and keeps it so.
func (e *engine) wake() bool {
	if e == nil || !e.idle.Stop() {
		return false
	}
	select {
	case <-e.stopped:
		return false
	default:
		return true
	}
}

// awaitStart leaves the engine compiling if ctx ends first, so that the next call finds the work done.
func (e *engine) awaitStart(ctx context.Context) error {
	if e.ready {
		return nil
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case m := <-e.replies:
		e.ready = m.Kind == ready
		if m.Failure != nil {
			return m.Failure
		}
	}
	if !e.ready {
		return &Error{Reason: NoEngine, Detail: "it ended as it started"}
	}
	return nil
}

// ask sends a request, and serves the file's blocks until the last reply. If it gives up before that, it stops the
// engine, which has no other way to be interrupted.
func (e *engine) ask(ctx context.Context, file io.ReaderAt, q request, take func(reply) error) error {
	if err := e.awaitStart(ctx); err != nil {
		return err
	}
	failure, err := e.converse(ctx, file, q, take)
	if err != nil || failure != nil && failure.Reason == TooLarge {
		e.stop()
	}
	if failure != nil {
		return failure
	}
	return err
}

// converse returns the failure in the engine's last reply, or an error if it did not get that far.
func (e *engine) converse(ctx context.Context, file io.ReaderAt, q request, take func(reply) error) (*Error, error) {
	_ = e.in.Encode(q) // if the engine has ended, its replies close
	late := time.NewTimer(maxPageTime)
	defer late.Stop()
	block := make([]byte, min(blockSize, q.Size))
	for page := 0; ; {
		var m reply
		select {
		case m = <-e.replies:
		case <-late.C:
			return nil, &Error{Reason: TooLarge, Detail: "it takes over 15 seconds", Page: page}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		switch m.Kind {
		case needBlock:
			n, err := file.ReadAt(block, m.Offset)
			if err != nil && !errors.Is(err, io.EOF) {
				return nil, err
			}
			_ = e.in.Encode(block[:n])
		case pageBegun:
			page = m.Page
			late.Reset(maxPageTime)
		case pageDone:
			if err := take(m); err != nil {
				return nil, err
			}
		case finished:
			if m.Failure != nil {
				m.Failure.Page = page
			}
			return m.Failure, nil
		default: // the system ended it, which it does for want of memory
			return nil, &Error{Reason: TooLarge, Detail: "it needs more memory than there is", Page: page}
		}
	}
}
