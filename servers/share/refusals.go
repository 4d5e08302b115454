package share

import (
	"log/slog"
	"net/http"

	"golang.org/x/time/rate"
)

// refusals counts each refused request, and logs no more of them than a person could read.
type refusals struct {
	metrics *metrics
	log     *slog.Logger
	logged  *rate.Limiter
}

func newRefusals(m *metrics, log *slog.Logger) *refusals {
	return &refusals{m, log, rate.NewLimiter(1, 20)}
}

func (f *refusals) note(r *http.Request, reason string) {
	if f.metrics.refused(reason); f.logged.Allow() {
		f.log.Warn("request refused", "reason", reason, "from", r.RemoteAddr)
	}
}

func (f *refusals) refuse(w http.ResponseWriter, r *http.Request, reason string, status int, message string) {
	f.note(r, reason)
	http.Error(w, message, status)
}
