package search

import (
	"time"

	"github.com/hegel/hegel/engine"
)

// A timingRecord is how replays with one timing have fared. Most races need either calls that
// start together or a worker that is interrupted, and the other kind of replay is wasted on them.
type timingRecord struct {
	failed int
	spent  time.Duration
}

func (t timingRecord) costOfFailure() time.Duration { return t.spent / time.Duration(t.failed+1) }

// nextTiming counts the replay that has just ended, and returns the timing that now promises most.
func (s *Search) nextTiming(last engine.Timing, failed bool, took time.Duration) engine.Timing {
	s.mu.Lock()
	defer s.mu.Unlock()
	record := &s.timings[last]
	if record.spent += took; failed {
		record.failed++
	}
	if s.timings[engine.Interrupted].costOfFailure() < s.timings[engine.Uninterrupted].costOfFailure() {
		return engine.Interrupted
	}
	return engine.Uninterrupted
}
