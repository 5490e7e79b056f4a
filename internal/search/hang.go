package search

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/report"
)

// Shrinking stops when hangs have left this much behind. A parked goroutine counts once, and one
// that spins, and so slows all that follows, counts as many.
const (
	maxLeaked = 320
	spinner   = 40
)

func isHang(f *instance.Finding) bool { return f.Cause == engine.Hang || f.Cause == engine.Deadlock }

func spins(s engine.Stuck) bool { return s.State == "running" || s.State == "runnable" }

func (s *Search) countLeaks(f *engine.Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, stuck := range f.Stuck {
		if s.leaked++; spins(stuck) {
			s.leaked += spinner - 1
		}
	}
}

// place says where a worker is stuck: at which line if it is parked, and otherwise in which rule.
func place(s engine.Stuck) (where string) {
	for _, f := range s.Frames {
		if report.IsUser(runtime.Frame{Function: f.Function, File: f.File}) {
			if s.Parked {
				return fmt.Sprint(f.File, ":", f.Line)
			}
			where = f.Function
		}
	}
	return where
}

// stuckAlike reports whether two hangs have a place in common.
func stuckAlike(a, b *engine.Failure) bool {
	return slices.ContainsFunc(a.Stuck, func(x engine.Stuck) bool {
		return slices.ContainsFunc(b.Stuck, func(y engine.Stuck) bool { return place(x) == place(y) })
	})
}

// refineHang shrinks with little patience, and then waits much longer for the result. A wait that
// is merely long is shrunk to just past that little patience, and so is found out.
func (r *refinement) refineHang() {
	hung, timeout := r.Verdict, r.subject.Config.Timeout
	patience := 2*r.slowest + 20*time.Millisecond
	if hung.Cause == engine.Deadlock {
		patience = 2 * time.Millisecond
	}
	r.until = time.Now().Add(maxFlakyShrinkTime)
	for range 2 {
		r.shrinkHang(patience)
		if r.confirmHang(hung.Finding, min(timeout, max(timeout/8, 4*patience, 250*time.Millisecond))) {
			return
		}
		r.Finding, patience = hung.Finding, 4*patience
	}
	if r.confirmHang(hung.Finding, timeout) {
		r.Unfinished = true
		return
	}
	r.Finding, r.Standing, r.Unfinished = hung.Finding, Unconfirmed, false
	if !r.canWait(timeout) {
		r.Standing = Unreplayed
	}
}

func (r *refinement) shrinkHang(patience time.Duration) {
	flaky := hasRounds(r.Tape) || r.Standing == Flaky
	r.rate = raceRate
	judge := func(t trial) *instance.Finding {
		if t.Patience, t.enough = patience, times(1); flaky {
			return r.recurs(t, 1)
		}
		found, _ := r.try(t)
		return found
	}
	r.isolate(judge)
	r.shrink(flaky, judge)
}

func (r *refinement) canWait(d time.Duration) bool {
	return r.ShrinkBy.IsZero() || time.Until(r.ShrinkBy) > d
}

// confirmHang reports whether the present case, shrunk from hung, is stuck for as long as wait.
func (r *refinement) confirmHang(hung *instance.Finding, wait time.Duration) bool {
	if hung.Cause == engine.Deadlock {
		wait = min(r.subject.Config.Timeout, max(wait, 2*time.Second)) // the proof ends it sooner
	} else if !r.canWait(wait) {
		return false
	}
	t := r.replay()
	t.like, t.Patience = hung, wait
	t.enough = func(e Evidence, elapsed time.Duration) bool {
		return e.Failed > 0 || elapsed > time.Second || e.Replays >= confirmations && !hasRounds(t.Script)
	}
	found, e := r.try(t)
	if r.Evidence = e; found == nil {
		return false
	}
	if r.Finding = found; hasRounds(r.Tape) || e.Replays > 1 {
		r.Standing = Flaky
	}
	if hung.Cause == engine.Deadlock && found.Cause == engine.Hang { // the proof did not come in time
		found.Trace.Headline = strings.Replace(found.Trace.Headline, "hung: "+found.Message, "is deadlocked", 1)
	} else if wait < r.subject.Config.Timeout && found.Cause == engine.Hang {
		r.Trace.Footer = append(r.Trace.Footer, report.Field{Name: "before shrinking", Value: hung.Trace.Headline + ", at the same place"})
	}
	return true
}
