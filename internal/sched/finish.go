package sched

import (
	"slices"
	"sync"
)

// leakers holds the places that have left a goroutine or timer behind in some case.
var leakers sync.Map

// finish describes and disposes of what remains of a case.
func (s *scheduler) finish() {
	s.controller.Detach()
	if v := s.result.Verdict; v == Deadlock || v == PointLimit {
		s.result.Waits = s.waits()
	}
	if s.result.Verdict == Uncontrolled {
		s.releaseAll()
		return
	}
	s.result.Leaked = len(s.tasks)
	if s.result.Verdict == Completed && s.leaksAnew() {
		s.releaseAll()
		return
	}
	// A lock may be a package's, and later cases need it.
	for _, h := range slices.Backward(s.holds) {
		if !h.owner.ended || s.result.Verdict != Completed {
			h.release()
		}
	}
	// A blocked goroutine costs no time, and something may yet need it.
	for _, t := range s.tasks {
		if s.result.Verdict == Completed && !t.thread.Ready() &&
			!slices.ContainsFunc(s.holds, func(h hold) bool { return h.owner == t }) {
			t.thread.Release()
		}
	}
}

func (s *scheduler) waits() (waits []Wait) {
	for _, t := range s.tasks {
		if t.joining {
			continue
		}
		w := Wait{Goroutine: t.at.Goroutine, Call: t.at.Call, On: t.waitsOn(), Place: t.place, Started: t.started}
		for _, h := range t.blockers() {
			w.Holders = append(w.Holders, h.taken)
		}
		waits = append(waits, w)
	}
	return waits
}

// leaksAnew reports whether a goroutine or timer remains from a place that has left none before.
func (s *scheduler) leaksAnew() (anew bool) {
	note := func(place string) {
		if _, known := leakers.LoadOrStore(place, nil); !known {
			anew = true
		}
	}
	for _, t := range s.tasks {
		note(t.started)
	}
	for _, t := range s.timers {
		note(t.place)
	}
	return anew
}

// releaseAll hands the case's goroutines and timers to Go's scheduler and clock.
func (s *scheduler) releaseAll() {
	for _, t := range s.timers {
		if t.alarm != nil {
			t.alarm.Release(t.when-s.now, t.period)
		}
	}
	for _, t := range s.tasks {
		t.thread.Release()
		if t.heir != nil {
			t.heir.Release()
		}
	}
}
