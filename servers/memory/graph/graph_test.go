package graph

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcptray/internal/base/charset"
)

const (
	adaLine   = `{"type":"entity","name":"Ada","entityType":"person","observations":["likes tea","喝茶"]}`
	worksLine = `{"type":"relation","from":"Ada","to":"Acme","relationType":"works_at"}`
	bothRead  = `{[{Ada person [likes tea 喝茶]}] [{Ada Acme works_at}]}`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(lines ...string) Graph {
	return must(ReadFile(strings.NewReader(strings.Join(lines, "\n")))).Graph
}

func withAda(t *testing.T) Store {
	t.Helper()
	s := Store(t.TempDir())
	check(t, s.Import(t.Context(), parse(adaLine, worksLine)))
	return s
}

func holds(t *testing.T, s Store, want string) {
	t.Helper()
	var all Graph
	check(t, s.View(t.Context(), func(r *Reader) error {
		all = r.All()
		if got := r.Counts(); got != all.Counts() {
			t.Errorf("it counts %v in %v", got, all)
		}
		return nil
	}))
	if got := fmt.Sprint(all); got != want {
		t.Fatalf("it has %s, want %s", got, want)
	}
}

func TestAFileIsReadAsPeopleAndCrashesLeaveIt(t *testing.T) {
	utf16 := charset.Marked([]byte("\xff\xfe{\x00"))
	for _, c := range []struct{ content, want string }{
		{adaLine + "\n" + worksLine, bothRead + " []"},
		{"\uFEFF" + adaLine + "\r\n\r\n" + worksLine + "\r\n", bothRead + " []"},
		{utf16.Mark + must(utf16.Encode(adaLine+"\n"+worksLine)), bothRead + " []"},
		{"{}" + adaLine + worksLine, bothRead + " []"},
		{"[\n" + adaLine + ",\n" + worksLine + "\n]", bothRead + " []"},
		{`{"entities": [` + adaLine + `],` + "\n" + `"relations": [` + worksLine + `]}`, bothRead + " []"},
		{adaLine + "\n" + adaLine[:40] + "\n" + worksLine + "\n" + `ks_at"}`, bothRead + " [2 4]"},
		{adaLine + "\n" + `{"type":"note"}` + "\n" + worksLine, bothRead + " [2]"},
		{`{"type":"entity","name":"Bo","observations":[1,{"text":"x"},{"age":9}]}`, `{[{Bo  [1 x {"age":9}]}] []} []`},
		{" \n", "{[] []} []"},
	} {
		file, err := ReadFile(strings.NewReader(c.content))
		if got := fmt.Sprint(file.Graph, file.Unread); err != nil || got != c.want {
			t.Errorf("%q gives %s, %v; want %s", c.content, got, err, c.want)
		}
	}
	for _, other := range []string{"notes", `{"name":"a package"}`, adaLine + strings.Repeat(`{"name":`, 5000)} {
		if _, err := ReadFile(strings.NewReader(other)); !errors.Is(err, ErrNotMemory) {
			t.Errorf("%.50q gives %v", other, err)
		}
	}
}

func FuzzReadFile(f *testing.F) {
	f.Add(adaLine + "\n" + adaLine[:40] + worksLine)
	f.Fuzz(func(t *testing.T, content string) {
		first, _ := ReadFile(strings.NewReader(content))
		var written bytes.Buffer
		check(t, first.WriteFile(&written))
		again, err := ReadFile(&written)
		if err != nil || len(again.Unread) > 0 || fmt.Sprintf("%q", again.Graph) != fmt.Sprintf("%q", first.Graph) {
			t.Errorf("%q came back as %q, %v", first.Graph, again.Graph, err)
		}
	})
}

func FuzzParseQuery(f *testing.F) {
	f.Add("Ada's 品牌colour, C#")
	f.Fuzz(func(t *testing.T, typed string) {
		line := lineOf(Entity{Observations: []string{typed}})
		for _, term := range ParseQuery(typed).terms {
			if newNeedle(term, new([256]int)).next(line, 0) < 0 || fitOf(line, []byte(term)) == absent {
				t.Errorf("%q is not found by its own term %q", typed, term)
			}
		}
	})
}

func TestOneNameTwiceInAFileKeepsAllOfBoth(t *testing.T) {
	s := withAda(t)
	check(t, s.Import(t.Context(), Graph{Entities: []Entity{{"Ada", "client", []string{"rows", "喝茶"}}}}))
	holds(t, s, `{[{Ada person [likes tea 喝茶 rows Also: client]}] [{Ada Acme works_at}]}`)
}

func TestAnUndoKeepsWhatHasHappenedSince(t *testing.T) {
	s, ctx := withAda(t), t.Context()
	corrected := must(s.Correct(ctx, "Ada", "likes tea", "likes coffee"))
	renamed := must(s.Rename(ctx, "Ada", "Ada L", "friend"))
	must(s.Observe(ctx, []Facts{{"Ada L", []string{"rows"}}}))
	must(s.ForgetFacts(ctx, []Facts{{"Ada L", []string{"喝茶"}}}))
	must(s.Relate(ctx, []Relation{{"Bo", "Ada L", "knows"}}))
	holds(t, s, `{[{Ada L friend [likes coffee rows]}] [{Ada L Acme works_at} {Bo Ada L knows}]}`)

	check(t, s.Undo(ctx, renamed))
	check(t, s.Undo(ctx, corrected))
	holds(t, s, `{[{Ada person [likes tea rows]}] [{Ada Acme works_at} {Bo Ada knows}]}`)
	if err := s.Undo(ctx, corrected); !errors.Is(err, ErrNotKept) {
		t.Errorf("a second undo gives %v", err)
	}

	forgotten := must(s.Forget(ctx, []string{"Ada"}))
	check(t, s.Import(ctx, Graph{Entities: []Entity{{"Ada", "person", []string{"is new"}}}}))
	check(t, s.Undo(ctx, forgotten))
	holds(t, s, `{[{Ada person [likes tea rows is new]}] [{Ada Acme works_at} {Bo Ada knows}]}`)
}

func TestWhatWasForgottenLeavesTheFileAfterAWeekOrOnRequest(t *testing.T) {
	s, ctx := withAda(t), t.Context()
	inFile := func(words string) bool { return bytes.Contains(must(os.ReadFile(s.File())), []byte(words)) }
	old := must(s.ForgetFacts(ctx, []Facts{{"Ada", []string{"likes tea"}}}))
	must(s.ForgetRelations(ctx, []Relation{{"Ada", "Acme", "works_at"}}))
	check(t, s.update(ctx, func(w *writer) error {
		w.put(historyBucket, old.historyKey(), nil)
		old.Time = time.Now().Add(-keepChanges - eraseEvery - time.Minute)
		w.put(historyBucket, old.historyKey(), encode(old))
		return nil
	}))
	holds(t, s, `{[{Ada person [喝茶]}] []}`)
	if inFile("likes tea") || !inFile("works_at") {
		t.Error("the file should have only the recent change")
	}
	check(t, s.EraseHistory(ctx))
	if inFile("works_at") {
		t.Error("the file still has what was erased")
	}
	holds(t, s, `{[{Ada person [喝茶]}] []}`)
}

func TestALaterFormatIsLeftAlone(t *testing.T) {
	s := withAda(t)
	check(t, s.update(t.Context(), func(w *writer) error {
		w.state.Format++
		return nil
	}))
	if _, err := s.Forget(t.Context(), []string{"Ada"}); !errors.Is(err, ErrTooNew) {
		t.Error(err)
	}
}

type plainFile string

func (f plainFile) String() string { return string(f) }

func (f plainFile) Read(context.Context) (File, error) {
	return ReadFile(bytes.NewReader(must(os.ReadFile(string(f)))))
}

func (f plainFile) Write(_ context.Context, g Graph) error {
	var content bytes.Buffer
	return errors.Join(g.WriteFile(&content), os.WriteFile(string(f), content.Bytes(), 0o600))
}

func TestLateWritesOfTheOldServerFollowAndBringNothingBack(t *testing.T) {
	s, ctx, old := Store(t.TempDir()), t.Context(), plainFile(filepath.Join(t.TempDir(), "memory.jsonl"))
	check(t, old.Write(ctx, parse(adaLine, worksLine)))
	must(s.Bring(ctx, old))
	must(s.ForgetFacts(ctx, []Facts{{"Ada", []string{"likes tea"}}}))
	must(s.Rename(ctx, "Ada", "Ada", "friend"))
	must(s.ForgetRelations(ctx, parse(worksLine).Relations))

	check(t, old.Write(ctx, parse(strings.Replace(adaLine, `]`, `,"rows"]`, 1), worksLine)))
	holds(t, s, `{[{Ada friend [喝茶 rows]}] []}`)

	check(t, s.Return(ctx, old))
	if got := fmt.Sprint(must(old.Read(ctx)).Graph); got != `{[{Ada friend [喝茶 rows]}] []}` {
		t.Errorf("the old file has %s", got)
	}
	check(t, old.Write(ctx, Graph{Entities: []Entity{{Name: "Bo"}}}))
	holds(t, s, `{[{Ada friend [喝茶 rows]}] []}`)
}
