package launcher

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"mcptray/internal/base/health"
	"mcptray/internal/base/wire"
	"mcptray/internal/state/definition"
)

func TestEveryRequestGetsExactlyOneAnswer(t *testing.T) {
	for seed := range uint64(120) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &storm{
					rig: newRig(t), random: rand.New(rand.NewPCG(seed, 0)), modern: seed%2 == 1,
					answers: map[string]int{}, cancelled: map[string]bool{}, delivered: map[string]bool{}, owed: map[*fakeServer][]string{},
				}
				s.locked = seed >= 60
				s.run()
			})
		})
	}
}

// A storm is a client, a user and a server that all act at random.
type storm struct {
	*rig
	random *rand.Rand
	modern bool

	sent      []string // request ids, as JSON
	answers   map[string]int
	cancelled map[string]bool
	delivered map[string]bool // tool calls that reached a server
	owed      map[*fakeServer][]string
	asks      []string
}

func (s *storm) run() {
	if s.locked {
		s.record()
	}
	s.launch()
	if !s.modern {
		s.request(wire.MethodInitialize)
		say(s.stdin, wire.Notification(wire.NoticeInitialized, "{}"))
	}
	for range 300 {
		s.step()
		if s.random.IntN(3) > 0 { // otherwise the next step races with this one
			s.settle()
		}
	}
	time.Sleep(time.Duration(s.random.IntN(2)) * time.Minute)
	_ = s.stdin.Close()
	<-s.done
	s.settle()
	for _, id := range s.sent {
		if n := s.answers[id]; n > 1 || n == 0 && !s.cancelled[id] {
			s.t.Errorf("request %s got %d answers", id, n)
		}
	}
}

// record runs a launcher with a server that behaves, so that the next one finds it asleep.
func (s *storm) record() {
	s.launch()
	if !s.modern {
		s.request(wire.MethodInitialize)
		say(s.stdin, wire.Notification(wire.NoticeInitialized, "{}"))
	}
	s.request(wire.MethodListTools)
	s.request(wire.MethodDiscover)
	for range 4 {
		s.settle()
		for _, id := range s.owed[s.server()] {
			say(s.server().stdout, wire.Response(id, goodResult))
		}
		clear(s.owed)
	}
	s.settle()
	_ = s.stdin.Close()
	<-s.done
	s.servers = nil
	if !s.store.HasRecordings("demo", s.basis(definition.Server{Source: definition.Command{Words: []string{"fake"}}}).Setup) {
		s.t.Fatal("the server will not sleep")
	}
}

const goodResult = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"tools":[]}`

func (s *storm) request(method string) {
	id := strconv.Itoa(len(s.sent))
	if s.random.IntN(2) == 0 {
		id = `"r` + id + `"`
	}
	params := `{"name":"tool"}`
	if s.modern {
		params = placeholders.Replace(`{"name":"tool",META}`)
	}
	s.sent = append(s.sent, id)
	say(s.stdin, wire.Request(id, method, params))
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (s *storm) step() {
	f := s.server()
	switch n := s.random.IntN(100); {
	case n < 28:
		s.request(pick(s.random, wire.MethodCall, wire.MethodCall, wire.MethodCall, wire.MethodListTools, wire.MethodPing, "resources/read", wire.MethodSubscribe, wire.MethodDiscover))
	case n < 33 && len(s.sent) > 0:
		id := pick(s.random, s.sent[max(0, len(s.sent)-4):]...)
		s.cancelled[id] = true
		say(s.stdin, wire.Notification(wire.NoticeCancelled, `{"requestId":`+id+`}`))
	case n < 36:
		s.restart()
	case n < 38:
		s.with(func() { s.broken = pick[error](s.random, nil, nil, &health.Problem{Message: "Broken."}) })
	case n < 40:
		s.with(func() { s.lingers = !s.lingers })
	case n < 48:
		time.Sleep(pick(s.random, time.Millisecond, 60*time.Millisecond, time.Second, 6*time.Second, 25*time.Second))
	case n < 50 && len(s.asks) > 0:
		say(s.stdin, wire.Response(pick(s.random, s.asks...), "{}"))
	case f == nil:
	case n < 55:
		f.exit()
	case n < 62:
		_, _ = io.WriteString(f.stdout, pick(s.random, "banner\n", "no newline", "\uFEFF", `{"level":"info"}`+"\n", "{{", wire.Response("12345", "{}")+"\n"))
	case n < 64 && !s.modern:
		say(f.stdout, wire.Request("1", "roots/list", "{}"))
	case len(s.owed[f]) > 0:
		i := s.random.IntN(len(s.owed[f]))
		id := s.owed[f][i]
		s.owed[f] = slices.Delete(s.owed[f], i, i+1)
		good := wire.Response(id, goodResult)
		say(f.stdout, pick(s.random, good, good, good, good, good+"\n"+good, wire.ErrorResponse(id, wire.CodeInternal, "No."), wire.Response(id, "NaN")))
	}
}

// settle lets the launcher finish what it is doing, and checks all that it has sent.
func (s *storm) settle() {
	synctest.Wait()
	for _, line := range s.client.take(1 << 20) {
		switch m := s.parse(line); {
		case m.IsRequest():
			if slices.Contains(s.asks, m.ID.Raw) {
				s.t.Errorf("the client was asked twice under the id %s", m.ID.Raw)
			}
			s.asks = append(s.asks, m.ID.Raw)
		case m.IsResponse():
			s.answers[m.ID.Raw]++
			if !slices.Contains(s.sent, m.ID.Raw) {
				s.t.Errorf("the client got an answer to nothing: %s", line)
			}
		}
	}
	s.with(func() {
		for _, f := range s.servers {
			for _, line := range f.take(1 << 20) {
				s.received(f, s.parse(line))
			}
		}
	})
}

func (s *storm) received(f *fakeServer, m wire.Message) {
	if m.IsRequest() {
		s.owed[f] = append(s.owed[f], m.ID.Raw)
	}
	if m.Method == wire.MethodCall {
		if s.delivered[m.ID.Raw] {
			s.t.Errorf("the call %s was sent twice", m.ID.Raw)
		}
		s.delivered[m.ID.Raw] = true
	}
}

func (s *storm) parse(line string) wire.Message {
	m, ok := wire.Envelope(line)
	if !ok || !gjson.Valid(line) {
		s.t.Errorf("not a message: %s", line)
	}
	return m
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.launch()
		say(r.stdin, wire.Request(`"hello"`, wire.MethodInitialize, "{}"))
		for i := range maxQueued + 9 {
			say(r.stdin, wire.Request(fmt.Sprint(i), "resources/read", "{}"))
		}
		synctest.Wait()
		if refused := r.client.take(2 * maxQueued); len(refused) != 10 {
			t.Errorf("%d requests were refused, want 10", len(refused))
		}
	})
}

func TestAClientThatHangsUpWithoutReadingLeavesNoServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.deaf = true
		r.launch()
		synctest.Wait()
		go say(r.server().stdout, strings.Repeat(wire.Notification("notifications/message", "{}")+"\n", 10_000))
		synctest.Wait()
		_ = r.stdin.Close()
		time.Sleep(2 * time.Second)
		if r.server().alive() {
			t.Error("the server still runs")
		}
	})
}
