package launcher

import (
	"sync"

	"mcptray/internal/base/redact"
	"mcptray/internal/state/store"
)

// A status publishes how a launcher stands, off the path of the client's requests. Writes that
// fail are let go: a connection works without them.
type status struct {
	current store.Run
	observe func(store.Run)
	runs    chan store.Run // each holds only the latest
	offers  chan unmaskedOffer
	writer  sync.WaitGroup
}

type unmaskedOffer struct {
	store.Offer
	masker *redact.Masker
}

func newStatus(opts Options, run store.Run) *status {
	s := &status{current: run, observe: opts.Status, runs: make(chan store.Run, 1), offers: make(chan unmaskedOffer, 1)}
	if !store.ValidName(opts.Name) {
		return s
	}
	s.writer.Go(func() {
		end, err := opts.Store.BeginRun(opts.Name, run.ID)
		if err != nil {
			return
		}
		defer end()
		if opts.Client != "" && !opts.Own {
			_ = opts.Store.MarkSeen(opts.Name, opts.Client)
		}
		s.writer.Go(func() {
			for offer := range s.offers {
				_ = opts.Store.SaveOffer(opts.Name, withoutSecrets(offer.Offer, offer.masker))
			}
		})
		for run := range s.runs {
			_ = opts.Store.SaveRun(opts.Name, run)
		}
		opts.Store.Runs(opts.Name) // clears away launchers that were killed
	})
	return s
}

// set takes the part of the status that changes.
func (s *status) set(run store.Run) {
	run.ID, run.Client, run.Own, run.PID = s.current.ID, s.current.Client, s.current.Own, s.current.PID
	if run == s.current {
		return
	}
	s.current = run
	supersede(s.runs, run)
	if s.observe != nil {
		s.observe(run)
	}
}

func (s *status) saveOffer(offer store.Offer, masker *redact.Masker) {
	supersede(s.offers, unmaskedOffer{offer, masker})
}

// supersede puts v in a channel of one, in the place of any value that is waiting there.
func supersede[T any](latest chan T, v T) {
	select {
	case <-latest:
	default:
	}
	latest <- v
}

func (s *status) close() {
	close(s.runs)
	close(s.offers)
	s.writer.Wait()
}
