package hegel

import (
	"github.com/hegel/hegel/internal/sched"
	"github.com/hegel/hegel/internal/search"
)

// scheduled reports whether the run's cases are meant for the scheduler.
func (s *settings) scheduled() bool { return s.concurrent && sched.Available() }

// commandFor returns the command that replays a failure as it was found.
func commandFor(v *search.Verdict) string {
	if v.Schedule != nil {
		return "go tool hegel test"
	}
	return "go test"
}

// logScheduler says where the scheduler has fallen short.
func (r *testRun) logScheduler() {
	if reason := r.search.Fallback; reason != "" {
		r.notice("the scheduler cannot control this machine, so the run went on as a stress test: %s", reason)
	}
	if r.summary.LeftBehind > 0 {
		r.notice("stopped after %s, which left %d goroutines behind; stop the system's goroutines in Teardown",
			count(r.summary.Cases, "case"), r.summary.LeftBehind)
	}
}
