package runtimes

import (
	"context"
	"slices"

	"mcptray/internal/base/text"
)

// Another fetches the best of our series of a kind that is not among some, such as 22 or 3.13. It does nothing if
// there is none. A Python that has only just come out is not worth trying.
func (f Fetcher) Another(ctx context.Context, kind Kind, tried []string) error {
	lines := Need{Kind: kind}.lines()
	if kind == Python {
		lines = lines[:1]
	}
	at := slices.IndexFunc(lines, func(line string) bool { return !slices.Contains(tried, line[1:]) })
	if at < 0 || !f.CanMeet(Need{Kind: kind}) {
		return nil
	}
	if at == 0 {
		return f.Meet(ctx, f.Offer(Need{kind, lines[0]}))
	}
	f.Progress.Tell(text.T("Downloading %s…", kind.Name()), 0, 0)
	return f.locked(ctx, kind, func() error {
		_, err := f.fetch(ctx, kind, lines[at])
		return err
	})
}
