package sched

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// ThawedCases bounds the cases whose goroutines are let go on suspicion, as they may never end.
	ThawedCases = 100
	// thawTime is how long they have to wake a case that is stuck.
	thawTime = time.Second
)

var (
	// leftovers holds, for each completed case that has left goroutines behind, what releases them.
	leftovers struct {
		sync.Mutex
		releases []func()
	}
	// suspected holds the places at which a wait has set off a thaw in this run.
	suspected sync.Map
	// thawEnds is when the latest such thaw has had its time, in Unix nanoseconds.
	thawEnds atomic.Int64
)

// Thaw hands to Go's scheduler the goroutines of the last n completed cases that left any, and
// reports whether there were such cases. What they hold may be what another case lacks.
func Thaw(n int) (thawed bool) {
	leftovers.Lock()
	defer leftovers.Unlock()
	kept := max(len(leftovers.releases)-n, 0)
	for _, release := range leftovers.releases[kept:] {
		release()
		thawed = true
	}
	leftovers.releases = slices.Delete(leftovers.releases, kept, len(leftovers.releases))
	return thawed
}

func (s *scheduler) leave(release func()) {
	if len(s.tasks) > 0 {
		leftovers.Lock()
		defer leftovers.Unlock()
		leftovers.releases = append(leftovers.releases, release)
	}
}

// suspectLeftovers gives the goroutines of earlier cases a chance to wake this one, which is stuck.
// A replay would be too late: a goroutine that is stopped in a queue is handed what others need.
func (s *scheduler) suspectLeftovers() {
	if s.locksFormCycle() {
		return
	}
	leftovers.Lock()
	for _, t := range s.tasks {
		if len(leftovers.releases) == 0 {
			break
		}
		if _, known := suspected.LoadOrStore(t.place, nil); !known {
			thawEnds.Store(time.Now().Add(thawTime).UnixNano())
		}
	}
	leftovers.Unlock()
	ends := time.Unix(0, thawEnds.Load())
	if time.Now().After(ends) {
		return
	}
	Thaw(ThawedCases)
	s.leave(func() {}) // so that the next Thaw still knows of them
	for time.Now().Before(ends) && s.controller.Escape() == "" {
		time.Sleep(time.Millisecond)
	}
	if s.controller.Escape() != "" {
		Thaw(math.MaxInt)
	}
}
