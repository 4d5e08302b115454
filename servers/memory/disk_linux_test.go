package memory_test

import (
	"strings"
	"testing"

	"mcptray/internal/testbed"
	"mcptray/servers/memory/graph"
)

func TestAFullOrReadOnlyDiskIsNamedAndTheMemoryCanStillBeRead(t *testing.T) {
	testbed.OnSmallDisk(t, func(disk testbed.SmallDisk) {
		c := serve(t, disk.Dir)
		long := argument("entities", []graph.Entity{entity("Essay", strings.Repeat("word ", 50_000))})
		disk.Fill(5000)
		testbed.Holds(t, c.Fail("create_entities", long), "DISK_FULL")
		disk.Restore()
		c.Call("create_entities", argument("entities", []graph.Entity{entity("Ada")}))

		disk.Fill(20_000)
		testbed.Holds(t, c.Fail("create_entities", long), "DISK_FULL")
		same(t, "on a full disk", c.search(""), []string{"Ada"})
		disk.Restore()
		disk.Protect()
		testbed.Holds(t, c.Fail("create_entities", long), "read-only")
		same(t, "on a read-only disk", c.search(""), []string{"Ada"})
		disk.Restore()
		c.Call("create_entities", long)
	})
}
