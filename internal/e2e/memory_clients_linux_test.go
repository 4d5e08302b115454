//go:build clients

package e2e

import (
	"testing"

	"mcptray/internal/testbed"
)

func TestTheOfficialMemoryIsSwappedUnderARunningApp(t *testing.T) {
	h := testbed.NewHome(t)
	install(t, h, reference("memory"), "memory", "--paste", "--yes")
	client := h.Open(h.Cursor, "memory", testbed.Legacy)
	client.Call("create_entities", creating("Brand", "is teal"))

	testbed.Holds(t, h.Run("swap", "memory"), "1 topic came across")
	testbed.Holds(t, client.Call("search_nodes", `{"query":"teal brand"}`), `"ok":true`, "is teal")
	client.Call("create_entities", creating("Font", "is Inter"))

	h.Run("swap", "memory", "--undo")
	testbed.Holds(t, client.Call("read_graph", `{}`), `"name": "Brand"`, "is Inter")
}

func TestWhatTheOfficialMemoryKeptInNpxsCacheComesAcross(t *testing.T) {
	for _, version := range []string{"", "@0.6.2", "@2025.4.25"} {
		h, spec := testbed.NewHome(t), "@modelcontextprotocol/server-memory"+version
		start := func() testbed.Client { return connect(t, online(t, h.Command("npx", "-y", spec)), testbed.Legacy, nil) }
		old := start()
		old.Call("create_entities", creating("Brand", "is teal"))
		testbed.WriteFile(t, h.Cursor, `{"mcpServers":{"memory":{"command":"npx","args":["-y","`+spec+`"]}}}`)

		h.Run("import", "--swap", "--yes")
		old.Call("create_entities", creating("Logo", "is round")) // its app has not restarted yet
		client := h.Open(h.Cursor, "memory", testbed.Legacy)
		testbed.Holds(t, client.Call("read_graph", `{}`), "is teal", "is round")
		client.Call("create_entities", creating("Font", "is Inter"))

		h.Run("undo")
		testbed.Holds(t, start().Call("read_graph", `{}`), "is teal", "is round", "is Inter")
	}
}
