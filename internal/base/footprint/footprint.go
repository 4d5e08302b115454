// Package footprint says what a running program holds, together with the programs that it started.
package footprint

import (
	"context"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// Memory returns the bytes that they have in RAM, or 0 if the program has ended.
func Memory(ctx context.Context, pid int) (bytes uint64) {
	family, _ := familyOf(ctx, pid)
	for _, member := range family {
		if info, err := member.MemoryInfoWithContext(ctx); err == nil {
			bytes += info.RSS
		}
	}
	return bytes
}

// Network is what a program has open on the network, this computer's own addresses included.
type Network struct {
	Listening bool // on a TCP or UDP port
	Connected bool
}

// NetworkOf fails if the program has ended, or the system does not say.
func NetworkOf(ctx context.Context, pid int) (n Network, _ error) {
	family, err := familyOf(ctx, pid)
	if err != nil {
		return n, err
	}
	for _, member := range family {
		sockets, err := net.ConnectionsPidWithContext(ctx, "inet", member.Pid)
		if err != nil {
			return n, err
		}
		for _, socket := range sockets {
			takesDatagrams := socket.Type == syscall.SOCK_DGRAM && socket.Raddr.Port == 0
			n.Listening = n.Listening || socket.Status == "LISTEN" || takesDatagrams
			n.Connected = n.Connected || socket.Status == "ESTABLISHED"
		}
	}
	return n, nil
}

// familyOf returns a process and its descendants.
func familyOf(ctx context.Context, pid int) ([]*process.Process, error) {
	root, err := process.NewProcessWithContext(ctx, int32(pid)) //nolint:gosec // A process id fits.
	if err != nil {
		return nil, err
	}
	family := []*process.Process{root}
	for i := 0; i < len(family); i++ {
		children, err := family[i].ChildrenWithContext(ctx)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			// Windows keeps a dead parent's id, which may since have gone to its own descendant.
			isKnown := slices.ContainsFunc(family, func(p *process.Process) bool { return p.Pid == child.Pid })
			if !isKnown {
				family = append(family, child)
			}
		}
	}
	return family, nil
}
