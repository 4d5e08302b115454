package doctor

import (
	"context"
	"os"
	"slices"

	"github.com/shirou/gopsutil/v4/process"
)

// adopters are the programs that take in a process whose parent has gone.
var adopters = []string{"systemd", "launchd", "init"}

// copiesOf returns this user's processes that have exactly some arguments: either those whose parent has
// gone, or the others.
func copiesOf(ctx context.Context, args []string, orphaned bool) (copies []*process.Process) {
	pids, _ := process.PidsWithContext(ctx)
	for _, pid := range pids {
		p := &process.Process{Pid: pid}
		if line, _ := p.CmdlineSliceWithContext(ctx); len(args) == 0 || len(line) == 0 || !slices.Equal(line[1:], args) {
			continue
		}
		if uids, err := p.UidsWithContext(ctx); err == nil && len(uids) > 0 && int(uids[0]) != os.Getuid() {
			continue
		}
		parent, _ := p.PpidWithContext(ctx)
		name, err := (&process.Process{Pid: parent}).NameWithContext(ctx)
		if (parent == 1 || err != nil || slices.Contains(adopters, name)) == orphaned {
			copies = append(copies, p)
		}
	}
	return copies
}
