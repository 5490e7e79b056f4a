package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// Passes that take concurrency out of a case, until only the calls that race are left in rounds.

func (t *tree) rounds() []int { return t.ofKind(engine.Round) }

func (t *tree) callsIn(round int) []int { return within(t.calls, round, t.end[round]) }

// lanes returns the calls of each worker in a round.
func (t *tree) lanes(round int) [][]int {
	return groupBy(t.callsIn(round), func(call int) uint8 { return t.tape[call].Worker })
}

// alone copies calls out of their round.
func (t *tree) alone(calls []int) (steps engine.Tape) {
	for _, call := range calls {
		span := atDepth(t.span(call), 0)
		span[0].Worker = 0
		steps = append(steps, span...)
	}
	return steps
}

// cutRounds cuts the rounds before the last, makes those that must stay sequential, and cuts workers.
func (s *shrinker) cutRounds() {
	leading := func(t *tree) []int {
		rounds := t.rounds()
		return rounds[:max(0, len(rounds)-1)]
	}
	s.chunks(len(leading(s.current)), 1, leading, func(t *tree, rounds []int, from, to int, propose proposer) {
		propose(t.cutAll(rounds[from:to])...)
	})
	s.flatten(leading)
	s.cutGroups(func(t *tree) (lanes [][]int) {
		for _, round := range t.rounds() {
			lanes = append(lanes, t.lanes(round)...)
		}
		return lanes
	})
}

func (s *shrinker) flatten(rounds func(*tree) []int) {
	s.chunks(len(rounds(s.current)), 1, rounds, func(t *tree, rounds []int, from, to int, propose proposer) {
		var forwards, backwards []patch // in which order the workers take their turns
		for _, round := range rounds[from:to] {
			lanes := t.lanes(round)
			forwards = append(forwards, patch{round, t.end[round], t.alone(slices.Concat(lanes...))})
			slices.Reverse(lanes)
			backwards = append(backwards, patch{round, t.end[round], t.alone(slices.Concat(lanes...))})
		}
		propose(forwards...)
		if to-from == 1 {
			propose(backwards...)
		}
	})
}

func (s *shrinker) serialize() {
	s.flatten((*tree).rounds)
	for _, edit := range []func(*tree, int, proposer){peel, joinWorkers, tidyWorkers} {
		s.sweep(everyChoice, func(t *tree, i int, propose proposer) {
			if t.tape[i].Kind == engine.Round {
				edit(t, i, propose)
			}
		})
	}
}

// peel moves a worker's first calls to just before the round, or its last calls to just after.
func peel(t *tree, round int, propose proposer) {
	lanes := t.lanes(round)
	for _, lane := range lanes {
		n := len(lane)
		if len(lanes) < 3 {
			n-- // or the round would be sequential
		}
		for ; n > 0; n /= 2 {
			head, tail := lane[:n], lane[len(lane)-n:]
			propose(append(t.cutAll(head), insert(round, t.alone(head)))...)
			propose(append(t.cutAll(tail), insert(t.end[round], t.alone(tail)))...)
		}
	}
}

// joinWorkers has one worker run another's calls, before or after its own.
func joinWorkers(t *tree, round int, propose proposer) {
	lanes := t.lanes(round)
	if len(lanes) < 3 {
		return
	}
	for k := range lanes {
		for _, step := range []int{1, len(lanes) - 1} {
			joined, other := slices.Clone(lanes), (k+step)%len(lanes)
			joined[k] = slices.Concat(lanes[k], lanes[other])
			propose(t.relane(round, slices.Delete(joined, other, other+1))...)
		}
	}
}

// tidyWorkers numbers the workers from zero.
func tidyWorkers(t *tree, round int, propose proposer) {
	lanes := t.lanes(round)
	if slices.ContainsFunc(lanes, func(lane []int) bool { return int(t.tape[lane[0]].Worker) >= len(lanes) }) {
		propose(t.relane(round, lanes)...)
	}
}

// relane gives the calls in lanes[w] to worker w.
func (t *tree) relane(round int, lanes [][]int) []patch {
	var calls engine.Tape
	for worker, lane := range lanes {
		for _, call := range lane {
			calls = append(calls, t.span(call)...)
			calls[len(calls)-len(t.span(call))].Worker = uint8(worker)
		}
	}
	old := t.callsIn(round)
	return append(t.cutAll(old), insert(old[0], calls))
}
