package doctor

import (
	"context"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/base/health"
	"mcptray/internal/base/lazy"
	"mcptray/internal/base/text"
)

// anyPort finds a port after an address, in Python's pair of the two, or after its name.
var anyPort = lazy.Regexp(`(?:[\d:\]t]:|', |[Pp]ort:? )(\d{4,5})\b`)

// portTaken says which port a patient could not have, and who has it, as far as that can be known.
func (p *patient) portTaken(ctx context.Context) *health.Problem {
	port := ""
	for _, found := range anyPort().FindAllStringSubmatch(health.Quote(p.output), -1) {
		port = found[1]
	}
	problem := health.About(health.PortInUse, p.title, port)
	if holder := holderOf(ctx, port); holder != "" {
		problem.Message = text.T("%s needs port %s, which the program %s has.", p.title, port, holder)
	}
	if others := p.otherAppsWithIt(); len(others) > 0 {
		problem.Next = text.T("It is also set up in %s, and only one copy can have the port. Use it in one AI app at a time.",
			text.List(others))
	}
	return problem
}

// holderOf returns the name of the program that listens at a port, or "".
func holderOf(ctx context.Context, port string) string {
	if port == "" {
		return ""
	}
	all, _ := net.ConnectionsWithContext(ctx, "tcp") // the system may keep them to itself
	for _, c := range all {
		if c.Status == "LISTEN" && c.Pid != 0 && strconv.Itoa(int(c.Laddr.Port)) == port {
			name, _ := (&process.Process{Pid: c.Pid}).NameWithContext(ctx)
			return name
		}
	}
	return ""
}

// otherAppsWithIt names the apps, besides its own, that start a patient's command.
func (p *patient) otherAppsWithIt() (names []string) {
	for _, app := range p.apps {
		for _, e := range app.Entries {
			raw := app.Raw(e.Name)
			isSame := strings.Join(raw.Command(), "\x00") == p.startKey()
			if app.ID != p.app.ID && raw.Enabled() && isSame {
				names = append(names, app.Name)
			}
		}
	}
	return names
}
