package files

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A guard knows the protected places. It errs on the side of refusing: it ignores letter case on
// every system.
type guard struct {
	named *rules // the same for every call
	real  *rules // where the absolute places are just now
}

// rules are the folded names that protected paths hold, one after another.
type rules struct {
	byLast map[string][]rule
	globs  []rule
}

type rule struct {
	names []string
	glob  bool
}

func (r *rules) add(place string, glob bool) {
	one := rule{guardNames(place), glob}
	if last := one.names[len(one.names)-1]; glob {
		r.globs = append(r.globs, one)
	} else {
		r.byLast[last] = append(r.byLast[last], one)
	}
}

// guardsOf reads kit.Config's Protected, and returns what makes a call's guard. An absolute path
// also protects where it leads now, and where the links in it lead, since people keep their
// start-up files in a folder of their own.
func guardsOf(protected []string) func() guard {
	named := sync.OnceValue(func() *rules {
		named := &rules{byLast: map[string][]rule{}}
		for _, place := range protected {
			named.add(place, !filepath.IsAbs(place) && strings.Contains(place, "*"))
		}
		return named
	})
	return func() guard {
		g, disk := guard{named(), &rules{byLast: map[string][]rule{}}}, survey{}
		for _, place := range protected {
			if !filepath.IsAbs(place) {
				continue
			}
			found := disk.look(place)
			if found.path != place {
				g.real.add(found.path, false)
			}
			for _, link := range found.links() {
				g.real.add(realPath(link), false)
			}
		}
		return g
	}
}

func guardNames(file string) []string {
	names := split(file)
	for i, name := range names {
		names[i] = guardName(name)
	}
	return names
}

// guardName also drops the dots and spaces that Windows ignores at the end of a name.
func guardName(name string) string { return strings.TrimRight(fold(name), ". ") }

// ends reports whether names end with the rule's first n.
func (r rule) ends(names []string, n int) bool {
	if n > len(names) {
		return false
	}
	for i := 1; i <= n; i++ {
		if !r.matches(r.names[n-i], names[len(names)-i]) {
			return false
		}
	}
	return true
}

func (r rule) matches(want, got string) bool {
	before, after, starred := strings.Cut(want, "*")
	if !r.glob || !starred {
		return want == got
	}
	return len(got) >= len(before)+len(after) && strings.HasPrefix(got, before) && strings.HasSuffix(got, after)
}

// is reports whether the path with these guardNames is itself a protected place.
func (g guard) is(names []string) bool {
	last, whole := names[len(names)-1], func(r rule) bool { return r.ends(names, len(r.names)) }
	return slices.ContainsFunc(g.named.byLast[last], whole) || slices.ContainsFunc(g.real.byLast[last], whole) || slices.ContainsFunc(g.named.globs, whole)
}

// covers reports whether file is a protected place, or inside one.
func (g guard) covers(file string) bool {
	names := guardNames(file)
	for i := range names {
		if g.is(names[:i+1]) {
			return true
		}
	}
	return false
}

// leadsTo reports whether a protected place could be below file, so that a link there could
// make any folder one.
func (g guard) leadsTo(file string) bool {
	names := guardNames(file)
	all := slices.Concat(slices.Collect(maps.Values(g.named.byLast)), slices.Collect(maps.Values(g.real.byLast)))
	return slices.ContainsFunc(slices.Concat(append(all, g.named.globs)...), func(r rule) bool {
		for n := 1; n < len(r.names); n++ {
			if r.ends(names, n) {
				return true
			}
		}
		return false
	})
}
