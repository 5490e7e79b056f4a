package shrink

import (
	"math/rand/v2"

	"github.com/hegel/hegel/engine"
)

const (
	maxExplored = 1 << 12 // choices

	// Each spell of exploring makes these trials per call, counting up to maxEffort calls.
	wanderTrials  = 8
	redealTrials  = 4
	restartTrials = 3
	maxEffort     = 16

	maxSpells = 8
	// Exploring ends sooner if other traces keep coming down to the same length. A restart that
	// does so counts twice, and one that finds no failure once.
	enoughEvidence = 6
)

// explore looks for a shorter trace where no single edit leads. By turns it wanders among failing
// traces of the same length, deals new values to shorter ones, and restarts from longer ones.
// Its randomness is seeded by the tape, so a case always shrinks in the same way.
func (s *shrinker) explore() {
	start := s.best
	if len(start.calls) < 2 || len(start.tape) > maxExplored {
		return
	}
	effort := min(len(start.calls), maxEffort)
	stuck := func() bool { return len(s.best.calls) == len(start.calls) }
	for spell, evidence := 0, 0; spell < maxSpells && evidence < enoughEvidence && stuck(); spell++ {
		for k, moved := 0, true; moved && stuck(); k++ {
			k, moved = s.first(s.current, k, wanderTrials*effort, s.randomly(spell, (*mutator).mutation), noLonger)
		}
		if stuck() {
			s.first(start, 0, redealTrials*effort, s.randomly(spell, (*mutator).redeal), noLonger)
		}
		switch {
		case !stuck():
		case !s.restart(spell, restartTrials*effort):
			evidence++
		case len(s.current.calls) == len(start.calls):
			evidence += 2
		default:
			s.current = start
		}
	}
	s.current = s.best
}

func noLonger(a, b engine.Tape) bool { return sizeOf(a)[0] <= sizeOf(b)[0] }

// restart finds another failing trace, however long, and cuts it down.
func (s *shrinker) restart(spell, trials int) (found bool) {
	if len(s.current.rounds()) > 0 {
		return false // a remix is sequential
	}
	anyFailure := func(_, _ engine.Tape) bool { return true }
	if _, found = s.first(s.current, 0, trials, s.randomly(^spell, (*mutator).remix), anyFailure); found {
		s.run(s.cutCalls)
		s.settle(s.cutEachCall)
	}
	return found
}

// randomly seeds each trial apart, so that none depends on how many were made ahead of their turn.
func (s *shrinker) randomly(spell int, edit func(*mutator) []patch) move {
	seed := mix(mix(s.seed, uint64(len(s.best.calls))), uint64(spell))
	return func(t *tree, trial int, propose proposer) {
		propose(edit(&mutator{
			tree: t, Rand: rand.New(rand.NewPCG(seed, mix(seed, uint64(trial)))),
			original: s.original, rules: s.Rules, serial: max(t.serial, s.original.serial),
		})...)
	}
}
