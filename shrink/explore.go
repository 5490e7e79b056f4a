package shrink

import (
	"math/rand/v2"

	"github.com/hegel/hegel/engine"
)

// explore looks for a shorter trace where no single edit leads. It wanders at random among failing
// traces of the same length, and starts afresh from longer ones made of the same material.
// The randomness has a fixed seed, so a case always shrinks in the same way.
func (s *shrinker) explore() {
	calls := len(s.best.calls)
	if len(s.best.tape) > maxExplored {
		return
	}
	start := s.best
	shorter := func() bool { return len(s.best.calls) < calls || s.done() }
	n := min(calls-1, 8)
	for round := range Rounds {
		if s.wander(round, Wander*n, calls); shorter() {
			break
		}
		if s.restart(round, Restart*n); shorter() {
			break
		}
		if len(s.current.calls) > calls+Slack {
			s.current = start
		}
	}
	s.current = s.best
}

var Rounds, Wander, Restart, Slack = 3, 10, 3, 0

const maxExplored = 1 << 12 // choices

// wander makes small random changes, keeping any that fails in no more calls.
func (s *shrinker) wander(round, trials, calls int) {
	noLonger := func(a, b engine.Tape) bool { return sizeOf(a)[0] <= sizeOf(b)[0] }
	for k, ok := 0, true; ok && len(s.best.calls) == calls; k++ {
		k, ok = s.first(s.current, k, trials, func(t *tree, k int, propose proposer) {
			propose(s.mutator(t, round, k).mutation()...)
		}, noLonger)
	}
}

// restart finds another failing trace, however long, and cuts it down.
func (s *shrinker) restart(round, trials int) {
	_, ok := s.first(s.current, 0, trials, func(t *tree, k int, propose proposer) {
		propose(s.mutator(t, round, -1-k).remix()...)
	}, func(_, _ engine.Tape) bool { return true })
	if ok {
		s.run(s.cutCalls)
		s.settle(s.cutEachCall)
	}
}

func (s *shrinker) mutator(t *tree, round, trial int) *mutator {
	seed := mix(mix(uint64(len(s.best.calls)), uint64(round)), uint64(trial))
	return &mutator{tree: t, Rand: rand.New(rand.NewPCG(seed, seed)), original: s.original, rules: s.Rules, serial: max(t.serial, s.original.serial)}
}
