package doctor

import (
	"errors"
	"slices"

	"mcptray/internal/setup/apps"
)

// maxRounds allows for one fault hiding another: a broken file hides all of its entries.
const maxRounds = 6

// A Mender fixes findings until nothing changes. Its functions are the user's part in that.
type Mender struct {
	// Agree returns the remedy to apply for a finding that has one, or nil.
	Agree func(Finding) *Remedy
	// Apply is the package's Apply, and whatever is done about an AI app that is open.
	Apply func([]Remedy) error
	Check func() (Progress, error)
	// Apps gives the AI apps as they are now.
	Apps func() []apps.App
	// Tell is given each round's review, once what did not help has been taken back.
	Tell func(Review)
}

// Mend offers each remedy once, takes back those that do not help, and returns what a new check-up finds.
func (m Mender) Mend(now Progress) (_ Progress, failures error) {
	var offered []Finding
	for range maxRounds {
		var agreed []Remedy
		for _, f := range now.Findings {
			if f.Remedy == nil || slices.ContainsFunc(offered, f.SameAs) {
				continue
			}
			offered = append(offered, f)
			if r := m.Agree(f); r != nil {
				agreed = append(agreed, *r)
			}
		}
		if len(agreed) == 0 {
			break
		}
		failures = errors.Join(failures, m.Apply(agreed))
		var err error
		if now, err = m.review(agreed); err != nil {
			return now, errors.Join(failures, err)
		}
	}
	return now, failures
}

func (m Mender) review(applied []Remedy) (Progress, error) {
	now, err := m.Check()
	if err != nil {
		return now, err
	}
	review := ReviewOf(applied, now, m.Apps())
	if review.TakeBack != nil {
		if err := m.Apply([]Remedy{*review.TakeBack}); err != nil {
			return now, err
		}
		now, err = m.Check()
	}
	m.Tell(review)
	return now, err
}

// SameAs reports whether two findings have one cause in one place, and one kind of remedy.
func (f Finding) SameAs(other Finding) bool {
	isInSamePlace := f.Client == other.Client && f.Server == other.Server
	return f.Code == other.Code && isInSamePlace && f.Runtime == other.Runtime && f.Fix == other.Fix
}
