package sched

import (
	"slices"
	"sync"
)

// leakers holds the places that have left a goroutine or timer behind in some case, each with a
// function that releases what it left last, or nil if that has been released.
var leakers sync.Map

// Revive ends a run of cases, and readies the process for code outside them. It waits out a short
// [Lead], and forgets a long one.
func Revive() {
	CatchUp(ShortLead)
	if Lead() > ShortLead {
		latest.Store(0)
	}
	suspected.Clear()
	reviveLatest()
}

// reviveLatest hands to Go's scheduler what each line of code last left behind in a completed case.
// A worker that is started on demand is among those, and code outside the case may count on it.
func reviveLatest() {
	for place := range leakers.Range {
		if release, _ := leakers.Swap(place, nil); release != nil {
			release.(func())()
		}
	}
}

// finish describes and disposes of what remains of a case.
func (s *scheduler) finish() {
	s.controller.Detach()
	s.result.Clock.Read = s.reads > 0
	if v := s.result.Verdict; v == Deadlock || v == PointLimit || v == Overdue {
		s.result.Waits = s.waits()
	}
	if s.result.Verdict == Uncontrolled {
		s.releaseAll()
		return
	}
	s.result.Leaked = len(s.tasks)
	places := s.leakingPlaces()
	if s.result.Verdict == Completed && leaksAnew(places) {
		s.releaseAll()
		s.leave(func() {})
		return
	}
	revivable := s.result.Verdict == Completed && len(places) > 0 &&
		!slices.ContainsFunc(s.holds, func(h hold) bool { return !h.owner.ended })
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
	if revivable {
		release := sync.OnceFunc(s.releaseAll)
		s.leave(release)
		for _, place := range places {
			leakers.Store(place, release)
		}
	}
}

func (s *scheduler) waits() (waits []Wait) {
	for _, t := range s.tasks {
		if t.joining {
			continue
		}
		w := Wait{Goroutine: t.at.Goroutine, Call: t.at.Call, On: t.waitsOn(), Place: t.place, Started: t.origin.Place}
		for _, h := range t.blockers() {
			w.Holders = append(w.Holders, h.taken)
		}
		waits = append(waits, w)
	}
	return waits
}

// leakingPlaces returns where the remaining goroutines and timers were started.
func (s *scheduler) leakingPlaces() (places []string) {
	for _, t := range s.tasks {
		places = append(places, t.origin.Place)
	}
	for _, t := range s.timers {
		places = append(places, t.place)
	}
	return places
}

// leaksAnew reports whether one of the places has left nothing behind before.
func leaksAnew(places []string) (anew bool) {
	for _, place := range places {
		if _, known := leakers.LoadOrStore(place, nil); !known {
			anew = true
		}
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
