package search

import (
	"math/rand/v2"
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
	// enough says whether to stop.
	enough func(Evidence, time.Duration) bool
	// onPrototype runs on the prototype itself.
	onPrototype bool
}

// Evidence is how often a case failed when it was replayed.
type Evidence struct {
	Failed, Replays int
	Misfit          bool // the tape no longer fits the machine
}

func (e Evidence) rate() float64 { return float64(e.Failed) / float64(max(e.Replays, 1)) }

// try runs a trial, and returns the shortest of its failures.
func (s *Search) try(t trial) (found *instance.Finding, e Evidence) {
	start := time.Now()
	s.run(func(in *instance.Instance, last *engine.Result) (engine.Case, bool) {
		in.Original = t.onPrototype && last == nil
		if last == nil {
			return t.Case, true
		}
		e.Replays++
		e.Misfit = e.Misfit || last.Misfit
		if f := last.Failure; f != nil {
			s.countLeaks(f)
			if t.like == nil && f.Cause <= engine.Misuse || t.like != nil && in.Identity(last) == t.like.Identity {
				e.Failed++
				if found == nil || len(last.Tape) < len(found.Tape) {
					found = in.Finding(last)
				}
			}
		}
		t.Seed = rand.Uint64() // a new timing
		return t.Case, !t.enough(e, time.Since(start)) && !past(s.ShrinkBy)
	})
	return found, e
}

func (s *Search) countLeaks(f *engine.Failure) {
	if slices.ContainsFunc(f.Stuck, func(stuck engine.Stuck) bool { return stuck.State == "running" || stuck.State == "runnable" }) {
		s.mu.Lock()
		s.leaked++
		s.mu.Unlock()
	}
}

func past(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

func times(n int) func(Evidence, time.Duration) bool {
	return func(e Evidence, _ time.Duration) bool { return e.Replays >= n }
}

// Replay runs a saved case: once or, if it is flaky, until it fails or the given time has passed.
// With crash set, a panic is not recovered.
func (s *Search) Replay(tape engine.Tape, flaky bool, patience time.Duration, crash bool) (*instance.Finding, Evidence) {
	return s.try(trial{
		Case: engine.Case{Script: tape, Crash: crash},
		enough: func(e Evidence, elapsed time.Duration) bool {
			return !flaky || e.Failed > 0 || e.Replays >= 10 && elapsed >= patience || e.Replays >= 100_000
		},
	})
}
