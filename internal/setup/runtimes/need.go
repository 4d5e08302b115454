package runtimes

import (
	"slices"

	"golang.org/x/mod/semver"

	"mcptray/internal/base/health"
	"mcptray/internal/base/text"
)

// A Need is a runtime that something cannot do without.
type Need struct {
	Kind  Kind
	Least string // such as "v22", or empty for any
}

// NeedIn returns what a problem asks to have fetched, if anything.
func NeedIn(p *health.Problem) (Need, bool) {
	if p == nil || p.Runtime == "" {
		return Need{}, false
	}
	return Need{Kind(p.Runtime), p.Least}, true
}

// InstallLabel is the button for a problem whose fix is health.FixInstall.
func InstallLabel(p *health.Problem) string {
	if need, ok := NeedIn(p); ok {
		return text.T("Get %s", need.Kind.Name())
	}
	return text.T("Install it again")
}

// These are what is fetched. Node 24 is the last whose Linux build needs nothing more than a minimal system has;
// 22 runs on older Macs, and 26 is for packages that ask for it. The newest Python gets its packages late.
var (
	nodeLines   = []string{"v24", "v22", "v26"}
	pythonLines = []string{"v3.13", "v3.14"}
)

// uvVersion is the one that MCP Tray's commands have been tried with.
const uvVersion = "0.12.21"

// lines are the series of releases that may meet the need, the best first.
func (n Need) lines() []string {
	all := map[Kind][]string{Node: nodeLines, UV: {"v" + uvVersion}, Python: pythonLines}[n.Kind]
	return slices.DeleteFunc(slices.Clone(all), func(line string) bool {
		isOfLine := line == semver.Major(n.Least) || line == semver.MajorMinor(n.Least)
		return semver.Compare(line, n.Least) < 0 && !isOfLine
	})
}

// CanMeet reports whether there is a runtime to fetch for a need, on this computer.
func (d Depot) CanMeet(n Need) bool {
	_, hasBuild := platforms[d.OS+"/"+d.Arch]
	return hasBuild && len(n.lines()) > 0
}

// meeting returns the newest runtime here that meets a need.
func (d Depot) meeting(n Need) (Kept, bool) {
	kept := d.Kept(n.Kind)
	if len(kept) == 0 || semver.Compare("v"+kept[0].Version, n.Least) < 0 {
		return Kept{}, false
	}
	return kept[0], true
}

// megabytes is about the size of a download.
func (d Depot) megabytes(kind Kind) int {
	if kind == Node && d.OS == "windows" {
		return 40
	}
	return map[Kind]int{Node: 55, UV: 20, Python: 30}[kind]
}

// An Offer is the downloads that would meet some needs, for the user to agree to.
type Offer struct {
	Needs     []Need
	Megabytes int
}

// Offer takes each kind once. Python is fetched by a uv of our own.
func (d Depot) Offer(needs ...Need) (offer Offer) {
	isPython := func(n Need) bool { return n.Kind == Python }
	if slices.ContainsFunc(needs, isPython) && len(d.Kept(UV)) == 0 {
		needs = append(slices.Clip(needs), Need{Kind: UV})
	}
	for _, kind := range Kinds {
		ofKind := slices.DeleteFunc(slices.Clone(needs), func(n Need) bool { return n.Kind != kind })
		if len(ofKind) == 0 {
			continue
		}
		strictest := slices.MaxFunc(ofKind, func(a, b Need) int { return semver.Compare(a.Least, b.Least) })
		offer.Needs = append(offer.Needs, strictest)
		offer.Megabytes += d.megabytes(kind)
	}
	return offer
}

// IsEmpty reports whether there is nothing to download.
func (o Offer) IsEmpty() bool { return len(o.Needs) == 0 }

// Names lists the runtimes.
func (o Offer) Names() string {
	var names []string
	for _, need := range o.Needs {
		names = append(names, need.Kind.Name())
	}
	return text.List(names)
}

// String says what would be done.
func (o Offer) String() string {
	return text.T("MCP Tray can download %s (about %d MB) into its own folder. Nothing else on this computer changes.",
		o.Names(), o.Megabytes)
}
