package bridge

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"

	"github.com/tmaxmax/go-sse"

	"mcptray/internal/base/oauth"
	"mcptray/internal/base/webclient"
	"mcptray/internal/base/wire"
)

// endpointEvent begins a stream of the old transport, and says where to send messages.
const endpointEvent = "endpoint"

// errEndpointElsewhere is for a stream that would have the user's token sent to another host.
var errEndpointElsewhere = fmt.Errorf("%w: its messages would go to another host", errNotMCP)

// An oldSession speaks HTTP+SSE, the transport of 2024-11-05. All that the server says comes on one stream, and
// the session ends with that.
type oldSession struct {
	*bridge
	close context.CancelFunc

	opened   chan struct{} // closes once endpoint is set
	endpoint string
	ended    chan struct{} // closes once end is set
	end      outcome

	waiting sync.Map // a chan wire.Message for each open request, by its wire.Key
}

// openOld gives the session, or else how the attempt ended.
func (b *bridge) openOld(ctx context.Context) (*oldSession, outcome) {
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &oldSession{bridge: b, close: stop, opened: make(chan struct{}), ended: make(chan struct{})}
	request := b.request(http.MethodGet, b.URL, wire.Message{})
	request.Header.Set("Accept", "text/event-stream")
	go func() {
		defer close(s.ended)
		s.end.address = b.URL
		s.end.reply, s.end.err = b.send(life, request, s.read)
	}()
	select {
	case <-s.opened:
		b.mu.Lock()
		defer b.mu.Unlock()
		b.old = s
		return s, outcome{}
	case <-s.ended:
	case <-ctx.Done():
	}
	s.stop()
	return nil, s.end
}

func (s *oldSession) stop() {
	s.close()
	<-s.ended
}

func (s *oldSession) read(body io.Reader) error {
	for event, err := range sse.Read(body, &sse.ReadConfig{MaxEventSize: wire.MaxLine}) {
		switch {
		case err != nil:
			return err
		case s.endpoint != "":
			s.take(event.Data)
		case event.Type == endpointEvent:
			if err := s.open(event.Data); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *oldSession) open(endpoint string) error {
	address, err := url.Parse(s.URL)
	if err == nil {
		address, err = address.Parse(endpoint)
	}
	if err != nil || oauth.Origin(address.String()) != oauth.Origin(s.URL) {
		return errEndpointElsewhere
	}
	s.endpoint = address.String()
	close(s.opened)
	return nil
}

func (s *oldSession) take(data string) {
	switch m, ok := message([]byte(data)); {
	case !ok:
	case !m.IsResponse():
		s.write(m.Raw)
	default:
		if waiter, ok := s.waiting.LoadAndDelete(wire.KeyOf(m.ID)); ok {
			waiter.(chan wire.Message) <- m
		}
	}
}

// exchange sends a request, and waits for its answer on the stream.
func (s *oldSession) exchange(ctx context.Context, m wire.Message) outcome {
	select {
	case <-s.ended:
		return outcome{err: errSessionOver}
	default:
	}
	answers := make(chan wire.Message, 1)
	s.waiting.Store(wire.KeyOf(m.ID), answers)
	defer s.waiting.Delete(wire.KeyOf(m.ID))
	reply, err := s.send(ctx, s.request(http.MethodPost, s.endpoint, m), ignore)
	switch {
	case reply.Status == http.StatusNotFound && m.Method != wire.MethodInitialize:
		return outcome{err: errSessionOver}
	case !reply.OK():
		return outcome{address: s.URL, reply: reply, err: err}
	}
	select {
	case answer := <-answers:
		return outcome{address: s.URL, answer: answer}
	case <-ctx.Done():
		return outcome{err: ctx.Err()}
	case <-s.ended:
	}
	switch {
	case len(answers) > 0:
		return outcome{address: s.URL, answer: <-answers}
	case errors.Is(s.end.err, bufio.ErrTooLong):
		return s.end
	}
	return outcome{err: webclient.Dropped(s.Title)}
}

// postAddress is where the bridge's messages go.
func (b *bridge) postAddress() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.old != nil {
		return b.old.endpoint
	}
	return b.address
}
