package doctor

import (
	"errors"
	"slices"
)

// maxRounds allows for one fault hiding another: a broken file hides all of its entries.
const maxRounds = 4

// A Mender fixes findings until nothing changes. Its functions are the user's part in that.
type Mender struct {
	// Agree returns the remedy to apply for a finding that has one, or nil.
	Agree func(Finding) *Remedy
	// Apply is the package's Apply, and whatever is done about an AI app that is open.
	Apply func([]Remedy) error
	Check func() ([]Finding, error)
}

// Mend offers each remedy once, and returns what a new check-up finds.
func (m Mender) Mend(findings []Finding) (_ []Finding, failures error) {
	var offered []Finding
	for range maxRounds {
		before := len(offered)
		var agreed []Remedy
		for _, f := range findings {
			if f.Remedy == nil || slices.ContainsFunc(offered, f.SameAs) {
				continue
			}
			offered = append(offered, f)
			if r := m.Agree(f); r != nil {
				agreed = append(agreed, *r)
			}
		}
		if len(offered) == before {
			break
		}
		failures = errors.Join(failures, m.Apply(agreed))
		var err error
		if findings, err = m.Check(); err != nil {
			return findings, err
		}
	}
	return findings, failures
}

// SameAs reports whether two findings have one cause in one place.
func (f Finding) SameAs(other Finding) bool {
	return f.Code == other.Code && f.Client == other.Client && f.Server == other.Server && f.Runtime == other.Runtime
}
