package search

import (
	"time"

	"github.com/hegel/hegel/engine"
)

// A Repetition is a known case to be replayed until it fails.
type Repetition struct {
	Tape     engine.Tape
	Schedule *engine.Schedule
	Crash    bool // leave a panic unrecovered
	// Enough says when to give up.
	Enough func(Evidence, time.Duration) bool
}

// Repeat returns the first failure of a known case. Its Finding is nil if there is none, and its
// Standing is Flaky if it took luck. Under the scheduler, a case that passes with its own schedule
// is given others, since any change to the code moves its scheduling points.
func (s *Search) Repeat(c Repetition) Verdict {
	r := s.newRefinement(nil)
	t := trial{Case: engine.Case{Script: c.Tape, Crash: c.Crash, Scheduled: s.scheduling()}, enough: times(1)}
	if t.Scheduled && c.Schedule != nil {
		t.Schedule = c.Schedule
		r.Finding, r.Evidence = s.try(t)
	}
	lucky := r.Finding == nil
	if lucky && r.Evidence.escape == "" {
		t.Schedule = nil
		t.enough = func(e Evidence, elapsed time.Duration) bool {
			return e.Failed > 0 || e.escape != "" || c.Enough(e, elapsed)
		}
		r.Finding, r.Evidence = s.try(t)
	}
	if r.Evidence.escape != "" {
		s.fallBack(r.Evidence.escape)
		return s.Repeat(c)
	}
	if r.Original = r.Finding; r.Finding == nil || !r.IsVerdict() || r.Cause == engine.Race {
		return r.Verdict
	}
	if s.isArtefact(r.Finding) {
		return s.Repeat(c)
	}
	if t.Scheduled && lucky {
		r.shrinkSchedule()
	}
	if lucky && (!t.Scheduled || !r.replays()) {
		r.Standing = Flaky
	}
	return r.Verdict
}
