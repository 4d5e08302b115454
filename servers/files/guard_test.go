package files_test

import (
	"context"
	"os"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcptray/internal/testbed"
)

var guarded = map[string]string{
	"outside.txt": "SECRET", "shared-too/a.txt": "SECRET", "shared/.env": "SECRET", "shared/app/.ENV.local": "SECRET", "shared/.ssh/key": "SECRET",
	"shared/work/.app/settings.json": "SECRET", "shared/own/state/a": "SECRET", "shared/fine.txt": "fine", "shared/bait/settings.json": "bait",
}

// wantRefused tries every tool on each path.
func (d disk) wantRefused(paths ...string) {
	d.t.Helper()
	before := d.snapshot()
	for _, path := range paths {
		for _, tool := range []string{
			"read_text_file", "read_media_file", "get_file_info", "list_directory", "list_directory_with_sizes", "directory_tree", "create_directory", "restore_file",
		} {
			testbed.Holds(d.t, d.Fail(tool, args("path", path)), "PERMISSION_DENIED")
		}
		for _, c := range [][2]string{
			{"search_files", args("path", path, "pattern", "*")}, {"search_file_contents", args("path", path, "query", "S")},
			{"write_file", args("path", path, "content", "x")}, {"edit_file", edits(path, "SECRET", "x")},
			{"copy_file", args("source", path, "destination", "copy")},
		} {
			testbed.Holds(d.t, d.Fail(c[0], c[1]), "PERMISSION_DENIED")
		}
		d.Fail("copy_file", args("source", "fine.txt", "destination", path))
		d.Fail("move_file", args("source", "fine.txt", "destination", path))
	}
	testbed.Lacks(d.t, d.Call("search_file_contents", args("path", ".", "query", "sec")), "SECRET")
	testbed.Lacks(d.t, d.Call("search_files", args("path", ".", "pattern", "*"))+d.Call("directory_tree", args("path", ".")), ".ssh", ".env", "state")
	if diff := cmp.Diff(before, d.snapshot()); diff != "" {
		d.t.Error(diff)
	}
}

func TestNothingOutsideOrProtectedIsReadOrChanged(t *testing.T) {
	d := serve(t, guarded)
	paths := []string{
		"../outside.txt", d.path("outside.txt"), d.path("shared-too/a.txt"), "../absent", d.path("shared") + "/app/../../outside.txt",
		".env", "app/.ENV.local", ".ssh/key", "work/.app/settings.json", "own/state/a", "new/.env", "new/.app/Settings.json",
		".env.", ".env ", ".ſsh/key", ".proﬁle", ".e\u200dnv", // what a PC or a Mac takes for the same
	}
	d.wantRefused(paths...)
	for _, path := range paths {
		testbed.Holds(t, d.Fail("delete_file", args("path", path))+d.Fail("move_file", args("source", path, "destination", "moved")), "PERMISSION_DENIED")
	}
}

func TestNoLinkLeadsOutsideOrToAProtectedPlace(t *testing.T) {
	d := serve(t, guarded)
	testbed.WriteFile(t, d.path("shared/dotfiles/startup"), "SECRET")
	d.link("shared/out", "..", "shared/notes", ".env", "shared/keys", ".ssh", "shared/good", d.path("shared/fine.txt"),
		"shared/dangling", "../new.txt", ".startup", "shared/dotfiles/startup", "shared/loop", "loop")
	d.wantRefused("out/outside.txt", "out/new.txt", "notes", "keys/key", "keys/new", "dangling", "dotfiles/startup")
	d.want("read_text_file", args("path", "good"), "fine")
	testbed.Holds(t, d.Fail("read_text_file", args("path", "loop")), "cannot be followed")
}

func TestMovingAParentDoesNotGetRoundTheGuard(t *testing.T) {
	d := serve(t, guarded)
	testbed.WriteFile(t, d.path("shared/decoy/state/a"), "")
	refused := func(moves ...[2]string) {
		before := d.snapshot()
		for _, move := range moves {
			testbed.Holds(t, d.Fail("move_file", args("source", move[0], "destination", move[1])), "PERMISSION_DENIED")
		}
		if diff := cmp.Diff(before, d.snapshot()); diff != "" {
			t.Error(diff)
		}
	}
	refused([2]string{"work/.app", "plain"}, [2]string{"work", "plain"}, [2]string{"app", "plain"}, [2]string{"own", "plain"},
		[2]string{"bait", "new/.app"}, [2]string{"decoy", "own"}, [2]string{"bait", d.path("unplugged")})
	d.link("shared/shortcut", "bait", "shared/decoy/.app", "../bait", "shared/out", "..")
	refused([2]string{"shortcut", ".app"}, [2]string{"decoy", "plain"}, [2]string{"out", d.path("second")})
}

func TestALinkSwappedInDuringACallLeadsNowhere(t *testing.T) {
	d := serve(t, map[string]string{"outside/key": "SECRET", "shared/.ssh/key": "SECRET", "shared/real/key": "fine"})
	d.link("shared/far", "../outside", "shared/near", ".ssh")
	ctx, stop := context.WithCancel(t.Context())
	var swapper sync.WaitGroup
	swapper.Go(func() {
		for ctx.Err() == nil {
			for _, name := range []string{"real", "far", "real", "near"} {
				_ = os.Rename(d.path("shared/"+name), d.path("shared/x"))
				_ = os.Rename(d.path("shared/x"), d.path("shared/"+name))
			}
		}
	})
	for range 500 {
		read, _ := d.Try("read_text_file", args("path", "x/key"))
		found, _ := d.Try("search_file_contents", args("path", ".", "query", "e"))
		edited, _ := d.Try("edit_file", edits("x/key", "SECRET", "changed"))
		testbed.Lacks(t, read+found+edited, "SECRET")
	}
	stop()
	swapper.Wait()
	d.wantFile("outside/key", "SECRET")
	d.wantFile("shared/.ssh/key", "SECRET")
}
