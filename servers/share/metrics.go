package share

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/time/rate"

	"mcptray/internal/toolerror"
	"mcptray/servers/kit"
)

type metrics struct {
	registry               *prometheus.Registry
	calls, errors, refused *prometheus.CounterVec
	durations              *prometheus.HistogramVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add, byTool := promauto.With(registry), []string{"tool"}
	return &metrics{
		registry: registry,
		calls:    add.NewCounterVec(prometheus.CounterOpts{Name: "mcp_tool_calls_total", Help: "Tool calls that have ended."}, byTool),
		errors:   add.NewCounterVec(prometheus.CounterOpts{Name: "mcp_tool_errors_total", Help: "Tool calls that failed, by the error's code."}, []string{"tool", "code"}),
		refused:  add.NewCounterVec(prometheus.CounterOpts{Name: "mcp_refused_requests_total", Help: "Requests refused for a wrong key, their origin or a limit."}, []string{"reason"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "mcp_tool_duration_seconds", Help: "How long tool calls took.", Buckets: []float64{.001, .005, .025, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120},
		}, byTool),
	}
}

// describe starts each tool's series at zero. Prometheus sees no rise in one that starts at its first event.
func (m *metrics) describe(server *kit.Server) {
	for _, tool := range server.Tools() {
		m.calls.WithLabelValues(tool.Name)
		m.durations.WithLabelValues(tool.Name)
		for _, code := range []toolerror.Code{toolerror.AuthExpired, toolerror.Internal, toolerror.Timeout, toolerror.UpstreamDown} {
			m.errors.WithLabelValues(tool.Name, string(code))
		}
	}
}

func (m *metrics) countSessions(count func() int) {
	m.registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "mcp_open_sessions", Help: "Sessions of clients that use the older protocol."}, func() float64 { return float64(count()) }))
}

func (m *metrics) called(tool string, took time.Duration, failure *toolerror.Error) {
	m.calls.WithLabelValues(tool).Inc()
	m.durations.WithLabelValues(tool).Observe(took.Seconds())
	if failure != nil {
		m.errors.WithLabelValues(tool, string(failure.Code)).Inc()
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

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
	if f.metrics.refused.WithLabelValues(reason).Inc(); f.logged.Allow() {
		f.log.Warn("request refused", "reason", reason, "from", r.RemoteAddr)
	}
}

func (f *refusals) refuse(w http.ResponseWriter, r *http.Request, reason string, status int, message string) {
	f.note(r, reason)
	http.Error(w, message, status)
}
