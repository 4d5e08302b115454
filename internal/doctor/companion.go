package doctor

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/base/health"
	"mcptray/internal/base/lazy"
	"mcptray/internal/base/text"
	"mcptray/internal/setup/snippet"
)

// Many servers only pass calls on to an app or a database on this computer, and start whether or not that is there.

// usualPorts are those at which some apps listen unless they are told otherwise.
var usualPorts = map[string]string{
	"1234": "LM Studio", "3306": "MySQL", "3845": "Figma", "5432": "PostgreSQL", "5678": "n8n", "6333": "Qdrant",
	"6379": "Redis", "7687": "Neo4j", "8765": "Anki", "9200": "Elasticsearch", "9222": "Chrome", "9876": "Blender",
	"11434": "Ollama", "23119": "Zotero", "27017": "MongoDB", "27123": "Obsidian", "27124": "Obsidian", "41184": "Joplin",
}

// closedAmong returns the problem of the first port at which nothing listens, or nil.
func (p *patient) closedAmong(ctx context.Context, ports []string) *health.Problem {
	for _, port := range ports {
		address := "localhost:" + port
		if listens(ctx, address) {
			continue
		}
		if app := usualPorts[port]; app != "" {
			address = text.T("%s, the usual place of %s", address, app)
		}
		p.output = health.Complaint(p.output)
		problem := health.About(health.CompanionClosed, p.title, address)
		if p.invocation.URL != "" {
			problem.Next = text.T(
				"Open that app and turn on its server, or start the server in its HTTP mode. Compare their ports.")
		}
		return problem
	}
	return nil
}

// closedCompanion is for a patient that has shown no fault.
func (p *patient) closedCompanion(ctx context.Context) *health.Problem {
	if p.isInDocker() || !p.probe.Listed || p.isBuiltIn() {
		return nil
	}
	ports := p.portsAsked()
	for line := range strings.Lines(p.output) {
		if failedToReach().MatchString(line) {
			ports = append(ports, portsIn(line)...)
		}
	}
	return p.closedAmong(ctx, slices.Compact(ports))
}

var (
	// unreachedCauses say that something could not be reached, and quietCauses may come of that.
	unreachedCauses = []health.Code{
		health.CompanionClosed, health.ServiceClosed, health.Offline, health.ProxyIgnored, health.ConnectionCut,
	}
	quietCauses = []health.Code{health.CallsFail, health.CallTimeout, health.ServiceSilent, health.NoTools, health.SilentExit}

	failedToReach = lazy.Regexp(`(?i)fetch failed|refused|connection error|no response|unreachable|` +
		`(?:not|n't|failed to|unable to) (?:connect|reach)`)
	otherHost = lazy.Regexp(`\b[a-z][\w-]*(?:\.[\w-]+)*\.(?:com|org|net|io|ai|cn|dev|co|app|example)\b|` +
		`\b\d{2,3}(?:\.\d+){3}\b`)
)

// atLocalPorts narrows a cause down by what listens on this computer. It gives nil if that shows nothing.
func (p *patient) atLocalPorts(ctx context.Context, read *health.Problem) *health.Problem {
	complaint := health.Complaint(p.output)
	mayBeClosed := slices.Contains(unreachedCauses, read.Code) ||
		slices.Contains(unexplained, read.Code) && failedToReach().MatchString(complaint)
	if p.isInDocker() || p.isBuiltIn() || !mayBeClosed && !slices.Contains(quietCauses, read.Code) {
		return nil
	}
	if p.isHosted() {
		if read.Code == health.CompanionClosed {
			return health.Explain(health.RunsElsewhere, p.title)
		}
		return nil
	}
	named := portsIn(complaint)
	given := slices.Concat(portsIn(p.invocation.URL), p.portsAsked(), p.portsPaired())
	switch {
	case strings.Contains(complaint, "localhost") && len(given) == 0 && p.givesOtherHost():
		return health.Explain(health.AddressNotRead, p.title)
	case len(named) == 0 && otherHost().MatchString(complaint):
		return nil
	case len(named) == 0 && failedToReach().MatchString(complaint) && len(given) == 0:
		return p.closedAmong(ctx, p.portsAlone())
	case len(named) == 0:
		return p.closedAmong(ctx, given)
	case listens(ctx, "127.0.0.1:"+named[0]):
		return p.whyNotThere(ctx, named[0], complaint)
	case len(given) == 1 && given[0] != named[0] && listens(ctx, "localhost:"+given[0]):
		return health.Explain(health.AddressNotRead, p.title)
	}
	return p.closedAmong(ctx, named)
}

// givesOtherHost reports whether a patient's entry has a variable for a host, and that is another computer.
func (p *patient) givesOtherHost() bool {
	for name, value := range p.invocation.Env {
		isHost := strings.HasSuffix(name, "_HOST") || strings.HasSuffix(name, "_SERVER")
		if isHost && otherHost().MatchString(value) && !strings.Contains(value, "127.0.0.1") {
			return true
		}
	}
	return false
}

// whyNotThere explains a complaint of a port at which something does listen, or gives nil.
func (p *patient) whyNotThere(ctx context.Context, port, complaint string) *health.Problem {
	address := "127.0.0.1:" + port
	switch {
	case strings.Contains(complaint, "::1") && !listens(ctx, "[::1]:"+port):
		return health.About(health.LocalhostIPv6, p.title, address)
	case strings.Contains(complaint, "http://") && speaksTLS(ctx, address):
		return health.Explain(health.EncryptionMismatch, p.title)
	}
	return nil
}

// isHosted reports whether a patient's own code runs on another computer, as Smithery's runner can have it.
func (p *patient) isHosted() bool {
	in, _ := snippet.Bridged(p.invocation)
	stderr, _ := p.probe.Output()
	isRelayed := regexp.MustCompile(`\[Runner\] (?:Streamable HTTP|WebSocket) connection`).MatchString(stderr)
	return isRelayed || in.URL != "" && !isOnThisComputer(in.URL)
}
