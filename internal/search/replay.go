package search

import (
	"slices"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
)

// A trial replays one tape over and over.
type trial struct {
	engine.Case
	// like, if set, is the failure to look for. Others then count as passes.
	like *instance.Finding
	// visible leaves out what only the race detector sees.
	visible bool
	// enough says whether to stop.
	enough func(Evidence, time.Duration) bool
	// onPrototype runs on the prototype itself.
	onPrototype bool
}

// Evidence is how often a case failed when it was replayed.
type Evidence struct {
	Failed, Replays int
	Misfit          bool // the tape no longer fits the machine

	// The replays that had a fair chance to race, and their time. A busy machine gives few.
	fair     int
	fairTime time.Duration

	// Of scheduled replays:
	escape   string // why one could not be controlled
	diverged bool   // they did not all go the same way
	trace    uint64
	followed engine.Schedule // by the last
}

func (e Evidence) rate() float64 { return float64(e.Failed) / float64(max(e.fair, e.Failed, 1)) }

// fairShare bounds what one replay adds to the fair time: more is probably spent off the processor.
const fairShare = 250 * time.Microsecond

func isConcurrent(c engine.Invocation) bool { return c.Concurrent }

func countCalls(tape engine.Tape) (n int) {
	for i := range tape {
		if tape[i].Kind == engine.Call {
			n++
		}
	}
	return n
}

// hasRounds reports whether a tape has a round of several workers.
func hasRounds(tape engine.Tape) bool {
	worker := -1 // of the call before, if that is in the same round
	for _, c := range tape {
		switch {
		case c.Depth == 0:
			worker = -1
		case c.Kind != engine.Call:
		case worker >= 0 && worker != int(c.Worker):
			return true
		default:
			worker = int(c.Worker)
		}
	}
	return false
}

func (t *trial) wants(in *instance.Instance, failed *engine.Result) bool {
	switch f := failed.Failure; {
	case t.like == nil:
		return f.Cause <= engine.Misuse && (f.Cause != engine.Race || !t.visible)
	case isHang(t.like):
		return in.Identity(failed) == t.like.Identity && (failed.Account != nil || stuckAlike(f, t.like.Failure))
	}
	return in.Identity(failed) == t.like.Identity
}

// try runs a trial, and returns the shortest of its failures.
func (s *Search) try(t trial) (found *instance.Finding, e Evidence) {
	start, concurrent := time.Now(), hasRounds(t.Script)
	var before time.Duration
	s.run(func(in *instance.Instance, last *engine.Result) (engine.Case, bool) {
		in.Original = t.onPrototype && last == nil
		if t.Seed = s.freshSeed(); last == nil {
			return t.Case, true
		}
		elapsed := time.Since(start)
		if e.Replays++; !concurrent || in.Runner.Met() || !slices.ContainsFunc(last.Calls, isConcurrent) {
			e.fair++
			e.fairTime += min(elapsed-before, fairShare)
		}
		took, failedBefore := min(elapsed-before, fairShare), e.Failed
		before = elapsed
		e.Misfit = e.Misfit || last.Misfit
		if last.Account != nil {
			s.account(&e, last.Account)
		}
		if f := last.Failure; f != nil {
			s.countLeaks(f)
			if t.wants(in, last) {
				e.Failed++
				if found == nil || len(last.Tape) < len(found.Tape) {
					found = in.Finding(last)
				}
			}
		}
		if concurrent && !t.Scheduled {
			t.Timing = s.nextTiming(t.Timing, e.Failed > failedBefore, took)
		}
		return t.Case, !t.enough(e, elapsed) && !past(s.ShrinkBy)
	})
	return found, e
}

// freshSeed gives a replay a new timing or schedule.
func (s *Search) freshSeed() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.freshSeeds++
	return engine.CaseSeed(^s.Seed, s.freshSeeds)
}

func past(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

func times(n int) func(Evidence, time.Duration) bool {
	return func(e Evidence, _ time.Duration) bool { return e.Replays >= n }
}

// untilMiss ends a trial at its first pass, or after n failures, or fewer if they are slow.
func untilMiss(n int) func(Evidence, time.Duration) bool {
	return func(e Evidence, elapsed time.Duration) bool {
		return e.Failed < e.Replays || e.Replays >= n || elapsed > 2*time.Second
	}
}
