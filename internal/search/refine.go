package search

import (
	"slices"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/shrink"
)

// A Verdict is a failure, as small and as certain as there was time to make it.
type Verdict struct {
	*instance.Finding
	Original *instance.Finding
	Standing Standing
	Evidence Evidence // unless Standing is Certain
	// Unfinished says that shrinking stopped before it had run its course.
	Unfinished bool
}

// Standing is how far replays bear a failure out.
type Standing int

const (
	Certain     Standing = iota // every replay failed
	Flaky                       // some did
	Unconfirmed                 // none did
	Unreplayed                  // none was tried
	CopyOnly                    // it fails on copies of the prototype, and not on the prototype
)

const (
	maxShrinkTime      = time.Minute
	maxFlakyShrinkTime = 10 * time.Second
	// Each spinning goroutine that a hang leaves behind slows all that follows.
	maxLeaked = 6
)

// A refinement is the work on one failure.
type refinement struct {
	*Search
	Verdict
	until time.Time
}

// Refine confirms a failure by replay, and shrinks it.
func (s *Search) Refine(found *instance.Finding) Verdict {
	r := &refinement{Search: s, Verdict: Verdict{Finding: found, Original: found}, until: time.Now().Add(maxShrinkTime)}
	switch {
	case found.Cause == engine.Misuse:
	case found.Late:
		r.Standing = Unconfirmed
	case found.Cause == engine.Race || past(s.ShrinkBy): // the detector reports a race only once
		r.Standing = Unreplayed
	case r.hangs():
		r.refineHang()
	case !r.refineCertain():
		r.refineFlaky()
	case s.subject.Doubtful:
		r.confirmOnPrototype()
	}
	return r.Verdict
}

func (r *refinement) hangs() bool { return r.Cause == engine.Hang || r.Cause == engine.Deadlock }

func (r *refinement) replay() trial { return trial{Case: engine.Case{Script: r.Tape}, like: r.Finding} }

// refineCertain shrinks on the assumption that every replay fails, and reports whether that held.
func (r *refinement) refineCertain() bool {
	finalReplays := 2
	if !r.subject.Stateless {
		// A replay checks every invariant after every step, so it may fail earlier and in another way.
		first, _ := r.try(trial{Case: engine.Case{Script: r.Tape}, enough: times(1)})
		if first == nil || !first.IsVerdict() || len(first.Stuck) > 0 {
			return false
		}
		r.Finding, finalReplays = first, 12
	}
	start := r.Finding
	r.shrink(trial{enough: times(1)}, false)
	t := r.replay()
	t.enough = func(e Evidence, elapsed time.Duration) bool {
		return e.Failed < e.Replays || e.Replays >= finalReplays || elapsed > time.Second
	}
	if _, e := r.try(t); e.Failed == e.Replays {
		return true
	}
	if _, e := r.measure(r.replay()); e.Failed == 0 {
		r.Finding = start // luck led to a case that hardly ever fails
	}
	return false
}

// measure replays until it knows roughly how often a case fails, or that it hardly ever does.
func (r *refinement) measure(t trial) (*instance.Finding, Evidence) {
	t.enough = func(e Evidence, elapsed time.Duration) bool {
		switch {
		case e.Replays < 200:
			return e.Replays >= 10 && elapsed > 5*time.Second
		case !r.subject.Config.Concurrent:
			return e.Failed > 0 || e.Replays >= 1000 || elapsed > time.Second
		}
		return e.Failed >= 4 || elapsed > 2*time.Second
	}
	return r.try(t)
}

func (r *refinement) refineFlaky() {
	t := r.replay()
	if r.Finding == r.Original {
		t.like = nil
	}
	found, e := r.measure(t)
	if r.Evidence = e; found == nil || !found.IsVerdict() {
		r.Finding, r.Standing = r.Original, Unconfirmed
		return
	}
	r.Finding, r.Standing = found, Flaky
	if r.hangs() {
		r.refineHang()
		return
	}
	r.until = time.Now().Add(maxFlakyShrinkTime)
	confirmed := r.Verdict
	r.shrink(trial{enough: r.recurs(e.rate(), 2)}, true)
	if _, r.Evidence = r.measure(r.replay()); r.Evidence.Failed == 0 {
		r.Verdict = confirmed
	} else if r.Evidence.Failed == r.Evidence.Replays {
		r.Standing = Certain
	}
}

// recurs ends a trial once it has failed so many times, or would surely have at about the given rate.
// One failure alone may be luck, and a shrinker that follows luck ends at a case that never recurs.
func (r *refinement) recurs(rate float64, failures int) func(Evidence, time.Duration) bool {
	replays := int(min(max(5/rate, 40), 2000))
	var atLeast time.Duration
	if r.subject.Config.Concurrent {
		atLeast = 3 * time.Millisecond // a shorter case has fewer chances to race, but costs less
	}
	return func(e Evidence, elapsed time.Duration) bool {
		tries := e.Failed + 1
		return e.Failed >= failures || e.Replays >= tries*replays && elapsed >= time.Duration(tries)*atLeast || past(r.until)
	}
}

// refineHang shrinks with little patience, and then gives the result the full timeout.
func (r *refinement) refineHang() {
	hung := r.Finding
	quick := trial{Case: engine.Case{Patience: 2*r.slowest + 30*time.Millisecond}, enough: times(1)}
	flaky := r.subject.Config.Concurrent
	if flaky {
		quick.enough = r.recurs(0.01, 1)
	}
	r.until = time.Now().Add(maxFlakyShrinkTime)
	r.shrink(quick, flaky)
	if !r.ShrinkBy.IsZero() && time.Until(r.ShrinkBy) < r.subject.Config.Timeout && hung.Cause == engine.Hang {
		r.Finding, r.Standing = hung, Unreplayed
		return
	}
	t := r.replay()
	t.enough = func(e Evidence, elapsed time.Duration) bool {
		return e.Failed > 0 || e.Replays >= 20 && elapsed > 2*time.Second || !flaky && e.Replays >= 20
	}
	found, e := r.try(t)
	switch r.Finding, r.Evidence = found, e; {
	case found == nil:
		r.Finding, r.Standing = hung, Unconfirmed
	case flaky || e.Replays > 1:
		r.Standing = Flaky
	}
}

// shrink minimises the failure, judging each candidate by a trial like t.
func (r *refinement) shrink(t trial, flaky bool) {
	t.like = r.Finding
	var failing []*instance.Finding
	test := func(candidate engine.Tape) engine.Tape {
		t := t
		t.Script = candidate
		found, e := r.try(t)
		if found == nil || flaky && t.Patience == 0 && e.Failed < 2 {
			return nil
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		failing = append(failing[max(0, len(failing)-4*r.Parallel):], found)
		return found.Tape
	}
	best := shrink.Minimize(r.Tape, test, shrink.Options{Rules: len(r.subject.Rules), Stop: r.outOfTime, Parallel: r.Parallel, Flaky: flaky})
	for _, f := range failing {
		if slices.Equal(f.Tape, best) {
			r.Finding = f
			return
		}
	}
	if t.Script = best; !slices.Equal(best, r.Tape) {
		if found, _ := r.try(t); found != nil {
			r.Finding = found
		}
	}
}

func (r *refinement) outOfTime() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Unfinished = past(r.until) || past(r.ShrinkBy) || r.leaked >= maxLeaked
	return r.Unfinished
}

// confirmOnPrototype guards against a copy that differs from its prototype in a way that matters:
// a pointer to a package-level sentinel, which a copy no longer equals.
func (r *refinement) confirmOnPrototype() {
	t := r.replay()
	t.like, t.enough, t.onPrototype = nil, times(1), true
	if found, _ := r.try(t); found == nil {
		r.Standing = CopyOnly
	}
}
