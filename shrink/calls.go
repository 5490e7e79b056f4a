package shrink

import "slices"

// Passes that cut calls, or make them simpler, and change nothing else.

// cutCalls cuts all calls of a rule, then runs of calls, then each.
func (s *shrinker) cutCalls() {
	if len(s.current.calls) > 8 {
		s.cutGroups(func(t *tree) [][]int { return groupBy(leadingCalls(t), t.value) })
	}
	s.cutRuns(len(s.current.calls) / 2)
}

func (s *shrinker) cutEachCall() {
	s.cutRuns(1)
	if t := s.current; len(t.calls) > 0 {
		s.try(t, t.cut(t.calls[len(t.calls)-1]))
	}
}

func (s *shrinker) cutRuns(size int) {
	s.chunks(size, 1, leadingCalls, func(t *tree, calls []int, from, to int, propose proposer) {
		propose(t.cutAll(calls[from:to])...)
	})
}

// leadingCalls leaves out the last call, which is usually the one that fails.
func leadingCalls(t *tree) []int { return t.calls[:max(0, len(t.calls)-1)] }

// cutGroups cuts each group of calls as a whole.
func (s *shrinker) cutGroups(groupsOf func(*tree) [][]int) {
	s.sweepGroups(groupsOf, func(t *tree, calls []int, propose proposer) { propose(t.cutAll(calls)...) })
}

// cutRelated cuts calls that belong together: a producer with those that use its values, and all
// that mention one value.
func (s *shrinker) cutRelated() {
	if slices.ContainsFunc(s.current.tape, isPick) {
		s.sweep(everyCall, cutProducer)
	}
	s.cutGroups(func(t *tree) (groups [][]int) {
		for _, class := range t.classes() {
			var calls []int
			for _, i := range class {
				if k, _ := slices.BinarySearch(t.calls, i); k > 0 && k < len(t.calls) {
					calls = append(calls, t.calls[k-1])
				}
			}
			groups = append(groups, calls)
		}
		return groups
	})
}

// reach is how many later calls each call is paired with, so that the pairs stay few.
func (t *tree) reach() int { return max(2, 72/max(1, len(t.calls))) }

// cutPairs cuts calls that undo one another, such as a push and its pop.
func (s *shrinker) cutPairs() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		calls := leadingCalls(t)
		if k >= len(calls) {
			return
		}
		for _, other := range after(calls, k, t.reach()) {
			propose(t.cut(calls[k]), t.cut(other))
		}
		for n := 3; n <= 4 && k+n <= len(calls) && !s.Flaky; n++ {
			propose(t.cutAll(calls[k : k+n])...)
		}
	})
}

// lowerRules changes all calls of a rule to a simpler rule, and then each alone.
func (s *shrinker) lowerRules() {
	lower := func(t *tree, calls []int, propose proposer) {
		for rule := range t.value(calls[0]) {
			propose(t.setAll(calls, constant(rule))...)
		}
	}
	s.sweepGroups(func(t *tree) [][]int { return groupBy(t.calls, t.value) }, lower)
	if len(s.current.calls) <= fewCalls {
		s.sweep(everyCall, func(t *tree, k int, propose proposer) { lower(t, t.calls[k:k+1], propose) })
	}
}

// fewCalls is the length of a trace that people read call by call.
const fewCalls = 16

// sortCalls moves simple calls ahead of their neighbours.
func (s *shrinker) sortCalls() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		if k+1 < len(t.calls) && len(t.calls) <= fewCalls {
			propose(t.swap(t.calls[k], t.calls[k+1])...)
		}
	})
}

func (t *tree) swap(i, j int) []patch {
	return []patch{t.replace(i, t.span(j)), t.replace(j, t.span(i))}
}
