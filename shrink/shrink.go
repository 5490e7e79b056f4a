// Package shrink turns a failing case into a simpler one that fails in the same way.
//
// A case is an [engine.Tape]. One tape is simpler than another if it has fewer calls; then fewer
// concurrent calls and workers; then fewer choices; then a simpler choice where they first differ.
//
// A pass proposes edits of the current tape, and the first that is simpler and still fails takes
// its place. This file orders the passes. Beneath them, tree.go and patch.go describe edits,
// sweep.go walks over the places to make them, and attempt.go tests them. When no pass helps,
// explore.go searches at random. Most other files hold one family of passes.
package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// A Test runs a candidate. If that fails in the same way as the original, it returns what was
// really chosen, cut off after the failing step, as a tape that the caller may keep.
// Otherwise it returns nil.
type Test func(candidate engine.Tape) engine.Tape

// Options describe the test and bound the work.
type Options struct {
	Rules    int         // a Call's Value is in [0, Rules); a lower number is a simpler rule
	Stop     func() bool // polled between attempts; may be nil
	Parallel int         // attempts that may run at once; the result is the same for any number
	Flaky    bool        // attempts are dear, and may miss a failure
}

// Minimize returns the simplest failing tape that it finds, which at worst is the one given.
// Its work is bounded by a constant plus a multiple of that tape's length.
func Minimize(failing engine.Tape, test Test, opts Options) engine.Tape {
	if len(failing) == 0 {
		return failing
	}
	s := newShrinker(failing, test, opts)
	if opts.Flaky {
		s.minimizeFlaky()
	} else {
		s.minimize()
	}
	return s.best.tape
}

func (s *shrinker) minimize() {
	// A small configuration is easiest to reach while there are steps to spare.
	s.run(s.lowerSetup, s.cutRounds, s.cutCalls)
	s.descend()
	for explored := 0; explored != len(s.best.calls); {
		explored = len(s.best.calls)
		if s.run(s.explore) {
			s.descend()
		}
	}
}

// descend runs the passes, the cheap and the fruitful first, until none makes progress.
func (s *shrinker) descend() {
	for progress := true; progress; {
		s.settle(s.cutEachCall, s.serialize)
		progress = s.run(
			s.simplifyAll, s.hoist, s.pruneVariants, s.joinLists, s.emptyColumns, s.cutElements,
			s.simplifyColumns, s.renumber, s.simplifyChunks, s.lowerClasses, s.lowerFloats, s.lowerPicks,
		)
		progress = s.shorten(
			s.cutEachCall, s.cutCalls, s.cutRelated, s.mergeCalls, s.netCalls, s.cutWithSetup, s.cutPairs,
			s.cutWithGrowth, s.cutWithShift, s.cutWithSubstitution, s.fuseCalls, s.fuseWithProducer, s.gatherCalls,
		) || s.run(
			s.lowerRules, s.hoistFar, s.lowerVariants, s.mergeElements, s.emptyLists, s.sortSiblings,
			s.lowerSingles, s.lowerPairs, s.transfer, s.leap, s.stride, s.sortCalls,
		) || progress
	}
}

// shorten runs passes that cut calls until one of them succeeds.
func (s *shrinker) shorten(passes ...func()) bool {
	return len(s.current.calls) > 1 && slices.ContainsFunc(passes, func(pass func()) bool { return s.run(pass) })
}

// minimizeFlaky spends its attempts on structure, and gives values one cheap turn.
func (s *shrinker) minimizeFlaky() {
	structure := []func(){s.cutEachCall, s.serialize}
	s.run(s.cutRounds, s.cutCalls)
	s.settle(structure...)
	s.run(s.simplifyAll, s.simplifyColumns, s.renumber, s.hoist, s.emptyColumns, s.cutElements, s.simplifyEach, s.lowerSetup, s.lowerPicks)
	for progress := true; progress; {
		clear(s.tried) // a miss may have been bad luck
		progress = s.run(structure...) || s.shorten(s.cutRelated, s.mergeCalls, s.cutWithSetup, s.cutPairs)
	}
	s.run(s.pruneVariants, s.lowerClasses, s.lowerFloats, s.cutEachCall)
}

// run runs each pass once, and reports whether any made progress.
func (s *shrinker) run(passes ...func()) bool {
	before := s.current
	for _, pass := range passes {
		if !s.done() {
			pass()
		}
	}
	return s.current != before
}

// settle runs the passes until none makes progress.
func (s *shrinker) settle(passes ...func()) {
	for s.run(passes...) {
	}
}
