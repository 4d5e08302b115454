package launcher

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"mcptray/internal/base/wire"
	"mcptray/internal/state/definition"
	"mcptray/internal/testbed"
)

// TestSleepChangesNothingThatAClientSees plays the same random days twice, with a server that may sleep and with
// one that may not.
func TestSleepChangesNothingThatAClientSees(t *testing.T) {
	var starts, startsAwake int
	for seed := range uint64(40) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			awake, sleeping := playDays(t, seed, false), playDays(t, seed, true)
			if diff := cmp.Diff(awake.heard, sleeping.heard); diff != "" {
				t.Errorf("awake (-) and sleeping (+):\n%s", diff)
			}
			starts, startsAwake = starts+sleeping.starts, startsAwake+awake.starts
		})
	}
	if starts > startsAwake*9/10 {
		t.Errorf("%d starts with sleep, and %d without", starts, startsAwake)
	}
}

// days are a client's sessions with a server whose answers depend on all that it has been told.
type days struct {
	*rig
	random    *rand.Rand
	asksRoots bool
	states    map[*fakeServer]*model

	client string
	modern bool
	roots  string
	ids    int

	heard  []string // what the client got, step by step
	starts int
}

// A model is what one process knows.
type model struct {
	Token, Client, Level, Roots string
	Calls                       int
	Subscribed                  bool
}

func playDays(t *testing.T, seed uint64, locked bool) (d *days) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		d = &days{
			rig: newRig(t), random: rand.New(rand.NewPCG(seed, 1)), states: map[*fakeServer]*model{},
			modern: seed%2 == 1, asksRoots: seed%4 == 0,
		}
		d.locked, d.play = locked, d.serve
		d.launch()
		for range 8 {
			d.session()
			d.with(func() { d.starts += len(d.servers) })
			d.relaunch()
		}
	})
	return d
}

func (d *days) session() {
	d.client = pick(d.random, "one", "one", "one", "two")
	d.roots = pick(d.random, `[]`, `[{"uri":"file:///a"}]`, `[{"uri":"file:///a"}]`)
	if d.modern {
		d.ask(wire.MethodDiscover, "{}")
		d.ask(wire.MethodListen, `{"notifications":{"toolsListChanged":true}}`)
	} else {
		d.ask(wire.MethodInitialize, `{"clientInfo":{"name":"`+d.client+`"}}`)
		say(d.stdin, wire.Notification(wire.NoticeInitialized, "{}"))
		d.hear()
	}
	d.ask(wire.MethodListTools, "{}")
	d.ask(wire.MethodListTools, `{"cursor":"next"}`)
	for range d.random.IntN(7) {
		d.step()
	}
}

func (d *days) step() {
	switch n := d.random.IntN(100); {
	case n < 20:
		d.ask(wire.MethodCall, `{"name":"`+pick(d.random, "first", "second")+`"}`)
	case n < 60:
		d.ask(pick(d.random, wire.MethodListTools, "prompts/list", "resources/list", wire.MethodPing), "{}")
	case n < 70 && !d.modern:
		d.ask(wire.MethodSetLevel, `{"level":"`+pick(d.random, "debug", "error")+`"}`)
	case n < 73 && !d.modern:
		d.ask(wire.MethodSubscribe, `{"uri":"u"}`)
	case n < 78 && !d.modern:
		d.roots = pick(d.random, `[]`, `[{"uri":"file:///b"}]`)
		say(d.stdin, wire.Notification(wire.NoticeRootsChanged, "{}"))
	case n < 85:
		off := pick(d.random, nil, []string{"first"})
		d.edit(func(server *definition.Server) { server.ToolsOff = off })
	case n < 88:
		d.restart()
	case n < 91:
		d.edit(func(server *definition.Server) {
			server.Settings = definition.Settings{"TOKEN": {strconv.Itoa(d.ids)}}
			server.Restart()
		})
	case n < 94:
		testbed.Must(d.t, d.store.Wake("demo"))
		d.notify()
	default:
		time.Sleep(time.Hour)
	}
	d.hear()
}

func (d *days) ask(method, params string) {
	if d.modern {
		meta := gjson.Get(placeholders.Replace("{META}"), "_meta").Raw
		params = wire.Set(params, "_meta", wire.Set(meta, wire.MetaPrefix+"clientInfo.name", wire.Encode(d.client)))
	}
	d.ids++
	say(d.stdin, wire.Request(strconv.Itoa(d.ids), method, params))
	d.hear()
}

// hear notes all that the client gets until things are quiet, and gives its roots when asked.
func (d *days) hear() {
	var heard []string
	for range 3 {
		time.Sleep(time.Second)
		synctest.Wait()
		for _, line := range d.rig.client.take(1 << 20) {
			switch m, _ := wire.Envelope(line); {
			case m.IsRequest():
				say(d.stdin, wire.Response(m.ID.Raw, `{"roots":`+d.roots+`}`))
				line = m.Method
			case m.Result.Get("isError").Bool(): // it has a random id in it
				line = "refused " + m.ID.Raw
			}
			heard = append(heard, line)
		}
	}
	slices.Sort(heard)
	d.heard = append(d.heard, fmt.Sprint(heard))
}

func (d *days) serve(f *fakeServer, m wire.Message) {
	var state *model
	d.with(func() {
		if d.states[f] == nil {
			server, _ := d.store.Server("demo")
			d.states[f] = &model{Token: server.Settings.Get("TOKEN")}
		}
		state = d.states[f]
	})
	if name := m.Params.Get("_meta." + wire.MetaPrefix + "clientInfo.name"); name.Exists() {
		state.Client = name.Str
	}
	result := state.take(m)
	switch {
	case d.asksRoots && (m.Method == wire.NoticeInitialized || m.Method == wire.NoticeRootsChanged):
		say(f.stdout, wire.Request("0", wire.MethodListRoots, "{}"))
	case m.Method == wire.MethodListen:
		params := wire.Set(`{"notifications":{}}`, "_meta."+wire.MetaSubscription, m.ID.Raw)
		say(f.stdout, wire.Notification(wire.NoticeAcknowledged, params))
	case result != "":
		say(f.stdout, wire.Response(m.ID.Raw, result))
	case m.IsRequest():
		say(f.stdout, wire.NoSuchMethod(m))
	}
}

// take returns the result for a message, if it has one.
func (state *model) take(m wire.Message) string {
	about := state.Client + " " + state.Token
	switch m.Method {
	case "":
		state.Roots = m.Result.Raw
	case wire.MethodInitialize, wire.MethodDiscover:
		if !m.IsModern() {
			state.Client = m.Params.Get("clientInfo.name").Str
		}
		return `{"capabilities":{"tools":{},"prompts":{}},"instructions":"` + state.Client + state.Token + `"}`
	case wire.MethodListTools:
		if m.Params.Get("cursor").Exists() {
			return `{"tools":[{"name":"second"}]}`
		}
		return `{"tools":[{"name":"first","description":"` + about + `"}],"nextCursor":"next"}`
	case "prompts/list":
		return `{"prompts":[{"name":"after ` + strconv.Itoa(state.Calls) + `"}]}`
	case wire.MethodCall:
		state.Calls++
		return `{"structuredContent":` + wire.Encode(state) + `}`
	case wire.MethodSetLevel:
		state.Level = m.Params.Get("level").Str
		return "{}"
	case wire.MethodSubscribe:
		state.Subscribed = true
		return "{}"
	case wire.MethodPing:
		if !m.IsModern() {
			return "{}"
		}
	}
	return ""
}
