package clientconfig

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tailscale/hujson"
)

// earlierKey finds servers that a later member of the same name hides, or gives -1.
func (d *jsonDocument) earlierKey() int {
	all := members(&d.root)
	return slices.IndexFunc(all[:max(0, indexOf(&d.root, d.key))], func(m hujson.ObjectMember) bool { return nameOf(m) == d.key })
}

func (d *jsonDocument) repeatedKey() *note {
	if d.earlierKey() < 0 {
		return nil
	}
	return &note{
		members(&d.root)[indexOf(&d.root, d.key)].Name.StartOffset,
		"the list of servers is there twice, and the app sees only this one; the repair joins them, which turns the earlier servers on", []edit{},
	}
}

// merged moves servers that are hidden into the list that the app sees. One whose name is taken there
// gets a number.
func merged(key string, content []byte) []byte {
	d, err := index(key, content)
	for moves := 0; err == nil && d.earlierKey() >= 0 && moves < maxAdvice; moves++ {
		earlier := *d
		earlier.servers = &members(&d.root)[d.earlierKey()].Value
		hidden := earlier.entries()
		if d, err = index(key, splice(d.text, d.remove(&d.root, d.earlierKey())...)); err != nil {
			break
		}
		for _, name := range slices.Sorted(maps.Keys(hidden)) {
			seen, free := d.entries(), name
			for n := 2; seen[free].Exists() && seen[free].json != hidden[name].json; n++ {
				free = fmt.Sprintf("%s-%d", name, n)
			}
			if d, err = index(key, d.with(free, hidden[name].Raw)); err != nil {
				break
			}
		}
	}
	return d.text
}
