package search

import (
	"cmp"
	"math"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/sched"
)

const (
	// thawTime is how long the goroutines of earlier cases have to give back what they hold.
	thawTime = 100 * time.Millisecond
	// laterStarts is how many starts of the clock may be tried on a failure that could depend on it.
	laterStarts = 20
)

// isArtefact reports whether a scheduled failure came of the scheduler's own ways, and if so falls
// back to stress.
func (s *Search) isArtefact(f *instance.Finding) bool {
	if f.Schedule == nil || !f.IsVerdict() || f.Cause == engine.Race {
		return false
	}
	reason := s.blameClock(f)
	if reason == "" {
		reason = s.blameOutsiders(f)
	}
	if reason != "" {
		s.fallBack(reason)
	}
	return reason != ""
}

// blameClock returns a reason for stress if a failure needs a clock that starts behind an earlier case's.
func (s *Search) blameClock(f *instance.Finding) string {
	if !f.Schedule.Rewound() {
		return ""
	}
	t := scheduledReplay(f)
	t.like, t.Wary, t.Schedule = nil, true, f.Schedule.Undated()
	t.enough = func(e Evidence, _ time.Duration) bool {
		return e.Failed > 0 || e.escape != "" || e.Replays >= laterStarts || sched.Lead() > sched.ShortLead
	}
	if found, e := s.try(t); found == nil {
		return cmp.Or(e.escape, engine.KeepsTimes)
	}
	return ""
}

// blameOutsiders returns a reason for stress if a failure came of not waiting for a goroutine outside
// the case, which may be one that an earlier case left.
func (s *Search) blameOutsiders(f *instance.Finding) string {
	const outsider = "its result depends on a goroutine outside the case"
	thawed := sched.Thaw(sched.ThawedCases)
	if thawed {
		time.Sleep(thawTime)
	}
	t := scheduledReplay(f)
	t.like, t.Wary = nil, true
	found, e := s.try(t)
	switch {
	case found != nil && e.escape == "":
		return ""
	case thawed:
		sched.Thaw(math.MaxInt)
		return cmp.Or(e.escape, outsider+", which an earlier case may have left")
	case e.escape != "":
		return e.escape
	}
	t.Wary, t.enough = false, untilMiss(3)
	if _, hasty := s.try(t); hasty.Failed == hasty.Replays {
		return outsider
	}
	return ""
}
