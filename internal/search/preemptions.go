package search

import (
	"slices"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/sched"
)

// maxSinglePreemptions bounds the schedules that trySinglePreemptions runs.
const maxSinglePreemptions = 5000

// trySinglePreemptions looks for a schedule that preempts one worker once, which deleting decisions
// from another often cannot reach.
func (r *refinement) trySinglePreemptions() {
	others := slices.DeleteFunc(slices.Clone(*r.Schedule), func(d engine.Decision) bool {
		return d.Kind == sched.Preempt || d.Kind == sched.Pick
	})
	left := maxSinglePreemptions
	for _, pair := range singlePreemptions(r.Tape) {
		// A decision that is not followed lies past the end of its call.
		for followed := true; followed; {
			if left--; left < 0 || r.outOfTime() {
				return
			}
			pair[1].Point++
			ok, taken := r.adopts(append(slices.Clip(others), pair[:]...))
			if ok {
				r.thinSchedule()
				return
			}
			followed = slices.Contains(taken, pair[1])
		}
	}
}

// singlePreemptions pairs each choice of the worker that begins a round with each choice of a call
// to preempt and a worker to run instead.
func singlePreemptions(tape engine.Tape) (pairs [][2]engine.Decision) {
	for i, round := range tape {
		if round.Kind != engine.Round {
			continue
		}
		calls := slices.DeleteFunc(slices.Clone(tape[i:tape.End(i)]), func(c engine.Choice) bool { return c.Kind != engine.Call })
		workers := len(slices.CompactFunc(slices.Clone(calls), func(a, b engine.Choice) bool { return a.Worker == b.Worker }))
		for first := 1; first <= workers; first++ {
			for _, call := range calls {
				for next := 1; next <= workers && len(pairs) < maxSinglePreemptions; next++ {
					pairs = append(pairs, [2]engine.Decision{
						{Kind: sched.Pick, Call: calls[0].Label, Value: first},
						{Kind: sched.Preempt, Call: call.Label, Goroutine: engine.Caller, Value: next},
					})
				}
			}
		}
	}
	return pairs
}

// otherSchedules is how many failing schedules tryOtherSchedules thins.
const otherSchedules = 30

// tryOtherSchedules starts afresh in search of fewer preemptions. It is for goroutines that the
// system starts, which no tape lists.
func (r *refinement) tryOtherSchedules() {
	for range otherSchedules {
		best := r.Finding
		if best.Schedule.Preemptions() <= 1 || !goesBeyondWorkers(*best.Schedule) || r.outOfTime() {
			return
		}
		found := r.reschedule(scheduledReplay(best), freshPerCandidate)
		if found == nil || len(found.Tape) > len(best.Tape) {
			return
		}
		r.Finding = found
		if r.thinSchedule(); r.Schedule.Preemptions() >= best.Schedule.Preemptions() {
			r.Finding = best
		}
	}
}

// goesBeyondWorkers reports whether a schedule decides something that even a lone call leaves open.
func goesBeyondWorkers(s engine.Schedule) bool {
	return slices.ContainsFunc(s, func(d engine.Decision) bool {
		switch d.Kind {
		case sched.Preempt, sched.Pick:
			return max(d.Goroutine, d.Value) >= sched.FirstStarted
		case sched.Advance, sched.Shuffle:
			return true
		}
		return false
	})
}
