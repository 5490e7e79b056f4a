package search

import (
	"cmp"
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
	// A case that fails 7 times in 8 fails this often in a row once in 200 tries.
	confirmations          = 40
	statelessConfirmations = 3

	maxKept = 64 // failures with equally few calls, while shrinking
)

// A refinement is the work on one failure.
type refinement struct {
	*Search
	Verdict
	until time.Time
	rate  float64 // at which the latest candidates have failed, if it is flaky
	// recurred holds the trials on which flaky candidates were accepted.
	recurred map[*instance.Finding]Evidence
}

func (s *Search) newRefinement(found *instance.Finding) *refinement {
	r := &refinement{Search: s, Verdict: Verdict{Finding: found, Original: found}, until: time.Now().Add(maxShrinkTime)}
	r.recurred = map[*instance.Finding]Evidence{}
	return r
}

// Refine confirms a failure by replay, and shrinks it.
func (s *Search) Refine(found *instance.Finding) Verdict {
	r := s.newRefinement(found)
	switch {
	case found.Cause == engine.Misuse:
	case found.Late:
		r.Standing = Unconfirmed
	case past(s.ShrinkBy):
		r.Standing = Unreplayed
	case found.Cause == engine.Race:
		r.refineRace()
	case found.Schedule != nil:
		if r.refineScheduled(); r.Standing == Certain && s.subject.Doubtful {
			r.confirmOnPrototype()
		}
	case isHang(found):
		r.refineHang()
	case !r.refineCertain():
		r.refineFlaky()
	case s.subject.Doubtful:
		r.confirmOnPrototype()
	}
	return r.Verdict
}

// replay is the trial of the failure in hand. If that was scheduled, each replay has a new schedule.
func (r *refinement) replay() trial {
	return trial{Case: engine.Case{Script: r.Tape, Scheduled: r.Schedule != nil}, like: r.Finding}
}

// candidate is the trial of a changed case, which is not worth a whole timeout if it hangs.
func (r *refinement) candidate() trial {
	t := r.replay()
	t.Patience = time.Second + 10*r.slowest
	return t
}

// refineCertain shrinks on the assumption that every replay fails, and reports whether that held.
func (r *refinement) refineCertain() bool {
	if r.subject.Stateless {
		return r.shrinkCertain(statelessConfirmations)
	}
	replays := 1
	if hasRounds(r.Tape) {
		replays = 5 // a race may well recur once
	}
	// A replay checks every invariant after every step, so it may fail earlier and in another way.
	first, e := r.try(trial{Case: engine.Case{Script: r.Tape}, enough: untilMiss(replays)})
	if e.Failed < e.Replays || !first.IsVerdict() || isHang(first) || first.Cause == engine.Race {
		return false
	}
	r.Finding = first
	return r.shrinkCertain(confirmations - 1)
}

// shrinkCertain takes one replay's word for each candidate, and then makes sure of the result.
func (r *refinement) shrinkCertain(confirmations int) bool {
	start := r.Finding
	r.shrink(false, func(t trial) *instance.Finding {
		t.enough = times(1)
		found, _ := r.try(t)
		return found
	})
	t := r.replay()
	t.enough = untilMiss(confirmations)
	if _, e := r.try(t); e.Failed == e.Replays {
		return true
	} else if _, more := r.measure(r.replay(), 1, 100*time.Millisecond); e.Failed+more.Failed == 0 {
		r.Finding = start // luck led to a case that hardly ever fails
	}
	return false
}

// shrink minimises the failure. The judge completes the trial of each candidate and runs it.
func (r *refinement) shrink(flaky bool, judge func(trial) *instance.Finding) {
	t := r.candidate()
	var failing []*instance.Finding
	fewest := countCalls(r.Tape)
	test := func(candidate engine.Tape) engine.Tape {
		t := t
		t.Script = candidate
		found := judge(t)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.showShrinking(fewest); found == nil {
			return nil
		}
		// The best has the fewest calls, and a replay may not show its failure again.
		if n := countCalls(found.Tape); n < fewest {
			failing, fewest = []*instance.Finding{found}, n
		} else if n == fewest {
			failing = append(failing[max(0, len(failing)-maxKept):], found)
		}
		return found.Tape
	}
	options := shrink.Options{Rules: len(r.subject.Rules), Stop: r.outOfTime, Parallel: r.Parallel, Flaky: flaky}
	if t.Scheduled {
		options.Parallel = 1 // each candidate starts from the schedule of the one before
	}
	best := shrink.Minimize(r.Tape, test, options)
	if i := slices.IndexFunc(failing, func(f *instance.Finding) bool { return slices.Equal(f.Tape, best) }); i >= 0 {
		r.Finding = failing[i]
	} else if t.Script = best; !slices.Equal(best, r.Tape) {
		r.Finding = cmp.Or(judge(t), r.Finding)
	}
}

func (r *refinement) outOfTime() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Unfinished = past(r.until) || past(r.ShrinkBy) || r.leaked >= maxLeaked || r.leftBehind >= maxLeftBehind || r.interrupted(time.Since(r.start))
	return r.Unfinished
}

// confirmOnPrototype guards against a copy that differs from its prototype in a way that matters:
// a pointer to a package-level sentinel, which a copy no longer equals.
func (r *refinement) confirmOnPrototype() {
	t := r.replay()
	t.like, t.enough, t.onPrototype, t.Schedule = nil, times(1), true, r.Schedule
	if found, _ := r.try(t); found == nil {
		r.Standing = CopyOnly
	}
}
