package sched

import "time"

// A drain is given up after so many waits for the clock that leave no less behind, or so long a time.
const (
	drainIdles = 32
	drainTime  = int64(time.Minute)
)

// A drain lets the goroutines and timers of a completed case run out on its clock, since they may
// hold what is a package's, such as a place in a semaphore.
type drain struct {
	draining    bool
	until       int64
	fewest      int // goroutines and timers that have remained
	idlesLeft   int
	storyBefore int // its length
}

// drainOn moves the clock, as no task can run after t, and reports whether that is still of use.
func (s *scheduler) drainOn(t *task) bool {
	next := s.nextTimer()
	if next == nil {
		return false
	}
	remaining := len(s.tasks) + len(s.timers)
	if !s.draining {
		if s.early != nil {
			s.tell(t, t)
		}
		s.drain = drain{draining: true, until: s.now + drainTime, fewest: remaining + 1, storyBefore: len(s.result.Story)}
	}
	if remaining < s.fewest {
		s.fewest, s.idlesLeft = remaining, drainIdles
	}
	if s.idlesLeft--; s.idlesLeft < 0 || next.when > s.until {
		return false
	}
	s.skipTo(next.when)
	s.pointsLeft -= idleCost
	return true
}
