package memory_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testbed"
	"mcptray/servers/kit"
	"mcptray/servers/memory"
	"mcptray/servers/memory/graph"
)

type client struct {
	testbed.Served
	t     *testing.T
	store graph.Store
}

func serve(t *testing.T, dir string) client {
	t.Helper()
	return client{testbed.Serve(t, &memory.Description, kit.Config{DataDir: dir}, nil), t, memory.In(dir)}
}

func with(t *testing.T, entities ...graph.Entity) client {
	t.Helper()
	c := serve(t, testbed.TempDir(t))
	testbed.Must(t, c.store.Import(t.Context(), graph.Graph{Entities: entities}))
	return c
}

func entity(name string, observations ...string) graph.Entity {
	return graph.Entity{Name: name, Type: "thing", Observations: append([]string{}, observations...)}
}

func argument[T any](name string, value T) string {
	encoded, _ := json.Marshal(map[string]T{name: value})
	return string(encoded)
}

// read follows an answer's cursors to its end, and joins an entity that came in parts.
func (c client) read(tool, arguments string) (g graph.Graph) {
	c.t.Helper()
	for next := arguments; ; {
		var answer struct {
			Data struct {
				graph.Graph
				Next string `json:"nextCursor"`
			} `json:"data"`
		}
		testbed.Must(c.t, json.Unmarshal([]byte(c.Call(tool, next)), &answer))
		for _, e := range answer.Data.Entities {
			if last := len(g.Entities) - 1; last >= 0 && g.Entities[last].Name == e.Name {
				g.Entities[last].Observations = append(g.Entities[last].Observations, e.Observations...)
			} else {
				g.Entities = append(g.Entities, e)
			}
		}
		g.Relations = append(g.Relations, answer.Data.Relations...)
		if answer.Data.Next == "" {
			return g
		}
		next = strings.Replace(fmt.Sprintf(`{"cursor":%q,%s`, answer.Data.Next, arguments[1:]), `",}`, `"}`, 1)
	}
}

func (c client) search(query string) (names []string) {
	c.t.Helper()
	for _, e := range c.read("search_nodes", argument("query", query)).Entities {
		names = append(names, e.Name)
	}
	return names
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%.3000s", what, diff)
	}
}

func TestTheToolsAnswerAsTheOfficialOnesDo(t *testing.T) {
	c := serve(t, testbed.TempDir(t))
	const (
		ada     = `{"name":"Ada","entityType":"person","observations":["likes <tea>"]}`
		worksAt = `{"from":"Ada","to":"Acme","relationType":"works_at"}`
	)
	for _, step := range [][3]string{
		{"read_graph", `{}`, `{"entities":[],"relations":[]}`},
		{"create_entities", `{"entities":[` + ada + `]}`, `{"entities":[` + ada + `]}`},
		{"create_relations", `{"relations":[` + worksAt + `,` + worksAt + `]}`, `{"relations":[` + worksAt + `]}`},
		{"create_relations", `{"relations":[` + worksAt + `]}`, `{"relations":[]}`},
		{"search_nodes", `{"query":"TEA"}`, `{"entities":[` + ada + `],"relations":[` + worksAt + `]}`},
		{"open_nodes", `{"names":["Ada","Ada"]}`, `{"entities":[` + ada + `],"relations":[` + worksAt + `]}`},
		{
			"add_observations", `{"observations":[{"entityName":"Ada","contents":["likes <tea>","rows"]}]}`,
			`{"results":[{"entityName":"Ada","addedObservations":["rows"]}]}`,
		},
		{
			"delete_observations", `{"deletions":[{"entityName":"Ada","observations":["rows"]}]}`,
			`{"success":true,"message":"Deleted 1 of 1 observations."}`,
		},
		{"read_graph", `{}`, `{"entities":[` + ada + `],"relations":[` + worksAt + `]}`},
		{"delete_entities", `{"entityNames":["Ada"]}`, `{"success":true,"message":"Deleted 1 of 1 entities."}`},
		{"read_graph", `{}`, `{"entities":[],"relations":[]}`},
	} {
		same(t, step[0], c.Call(step[0], step[1]), `{"ok":true,"data":`+step[2]+`}`)
	}
	testbed.Holds(t, c.Call("delete_relations", `{"relations":[`+worksAt+`]}`), "Deleted 0 of 1", "not there")
	testbed.Holds(t, c.Fail("read_graph", `{"cursor":"next"}`), "INVALID_ARGUMENT", "nextCursor")
	testbed.Lacks(t, c.Log.String(), "Ada", "tea")

	c.Call("create_entities", `{"entities":[`+ada+`]}`)
	resource, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "memory://knowledge-graph"})
	testbed.Must(t, err)
	testbed.Holds(t, resource.Contents[0].Text, ada)
}

func TestCreatingWhatIsThereLosesNoFact(t *testing.T) {
	c := with(t, entity("User", "likes tea"))
	answer := c.Call("create_entities", argument("entities", []graph.Entity{entity("User", "has a cat")}))
	testbed.Holds(t, answer, `"entities":[]`, `"alreadyThere":[{"entityName":"User","addedObservations":["has a cat"]}]`)
	same(t, "it", c.read("read_graph", `{}`).Entities, []graph.Entity{entity("User", "likes tea", "has a cat")})
}

func TestSearchTakesWordsInAnyOrderAndRanksThem(t *testing.T) {
	c := with(t,
		entity("Tea", "A drink"), entity("Ada", "likes green tea"), entity("Bo", "drinks tea", "has a green bike"),
		entity("Steam engine"), entity("Café_Noir", "Ｗｉ－Ｆｉ is slow"), entity("Stack", "C# and node.js"),
		entity("品牌", "颜色是青色", "字体用Inter"), entity("咪咪", "是用户养的猫"), entity("颜料", "色号未定"))
	for query, want := range map[string][]string{
		"tea":          {"Tea", "Bo", "Ada", "Steam engine"},
		"green tea":    {"Ada", "Bo", "Tea"},
		"bike, GREEN?": {"Bo", "Ada"},
		"noir cafe":    {"Café_Noir"},
		"wi-fi":        {"Café_Noir"},
		"Ada's bike":   {"Ada", "Bo"},
		"node.js c#":   {"Stack"},
		"颜色品牌":         {"品牌", "颜料"},
		"青色 品牌":        {"品牌", "颜料"},
		"inter字体":      {"品牌"},
		"我那只猫叫什么？":     {"咪咪"},
		"coffee":       nil,
		"???":          nil,
	} {
		same(t, query, c.search(query), want)
	}
	same(t, "an empty query", len(c.search("")), 9)
}

func TestEveryAnswerFitsTheBudgetAndItsPartsMakeTheWhole(t *testing.T) {
	user := entity("User")
	for i := range 3000 {
		user.Observations = append(user.Observations, fmt.Sprintf("第%d条：a \"fact\" of some length", i))
	}
	essay := entity("Essay", strings.Repeat("é\x01 word\n", 20_000))
	all := graph.Graph{Entities: []graph.Entity{user, essay}}
	for i := range 1500 {
		name := fmt.Sprint("Friend ", i)
		all.Entities = append(all.Entities, entity(name, "is a friend"))
		all.Relations = append(all.Relations, graph.Relation{From: "User", To: name, Type: "knows"})
	}
	c := with(t)
	testbed.Holds(t, c.Call("create_entities", argument("entities", all.Entities)), "All was saved")
	testbed.Holds(t, c.Call("create_relations", argument("relations", all.Relations)), "All was saved")

	got := c.read("read_graph", `{}`)
	slices.Reverse(got.Entities)
	got.Entities[1].Observations = []string{strings.Join(got.Entities[1].Observations, "")}
	same(t, "read_graph", got, all)
	same(t, "open_nodes", c.read("open_nodes", `{"names":["User"]}`), graph.Graph{Entities: all.Entities[:1], Relations: all.Relations})
	same(t, "the friends", len(c.search("friend")), 1500)

	found := c.Call("search_nodes", `{"query":"第17条 friend"}`)
	testbed.Holds(t, found, "第17条", "moreObservations", "moreRelations", "is a friend", "open_nodes gives them whole")
}

func TestANameLongerThanAnyToolTakesStillFits(t *testing.T) {
	long := strings.Repeat("\x02", 50_000)
	c := with(t, graph.Entity{Name: long, Type: long, Observations: []string{long, ""}})
	testbed.Must(t, c.store.Import(t.Context(), graph.Graph{Relations: []graph.Relation{{From: long, To: long, Type: long}}}))
	got := c.read("read_graph", `{}`)
	same(t, "its facts", strings.Join(got.Entities[0].Observations, ""), long)
	same(t, "its relations", len(got.Relations), 1)
}

func TestADamagedFileIsNamedAndLeftAsItIs(t *testing.T) {
	for _, damage := range append(slices.Clone(testbed.Damages), func(content string) string {
		return content[:8192] + strings.Repeat("\xff", len(content)-8192)
	}, func(content string) string { return content[:10_000] }) {
		c := with(t, entity("Ada", strings.Repeat("likes tea ", 12_000)))
		whole := testbed.ReadFile(t, c.store.File())
		damaged := damage(strings.TrimRight(whole, "\x00"))
		testbed.WriteFile(t, c.store.File(), damaged)
		testbed.Holds(t, c.Fail("search_nodes", `{"query":"tea"}`), "file is damaged")
		testbed.Holds(t, c.Fail("create_entities", argument("entities", []graph.Entity{entity("Bo")})), "file is damaged")
		same(t, "it is unchanged", testbed.ReadFile(t, c.store.File()) == damaged, true)

		testbed.WriteFile(t, c.store.File(), whole)
		c.Call("create_entities", argument("entities", []graph.Entity{entity("Bo")}))
	}
}
