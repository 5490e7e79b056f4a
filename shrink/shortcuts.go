package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// Passes that cut a call and make up for it elsewhere.

// mergeCalls has one call do the work of two of its rule, with a sum or a longer list.
func (s *shrinker) mergeCalls() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		call, later := t.calls[k], after(t.calls, k, fewCalls)
		next := slices.IndexFunc(later, func(other int) bool { return t.value(other) == t.value(call) })
		if next < 0 {
			return
		}
		for _, pair := range [][2]int{{call, later[next]}, {later[next], call}} {
			from, to := pair[0], pair[1]
			sums := t.absorb(to, from, clampedSum)
			if len(sums) > 0 {
				propose(append(sums, t.cut(from))...)
			}
			for _, sum := range sums[:min(len(sums), 4)] { // the other arguments may be keys
				propose(sum, t.cut(from))
			}
		}
	})
}

// netCalls cuts a call and takes its amount from a neighbour that does the opposite, as a
// withdrawal from a deposit.
func (s *shrinker) netCalls() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		call := t.calls[k]
		for _, other := range t.calls[max(0, k-1):min(k+2, len(t.calls))] {
			i, j := t.end[call]-1, t.end[other]-1
			if t.value(other) != t.value(call) && t.isNumber(i) && t.alike(i, j) && t.value(i) > 0 && t.value(j) > t.value(i) {
				propose(t.cut(call), t.set(j, t.value(j)-t.value(i)))
			}
		}
	})
}

// setupNumbers returns the first few numbers of the configuration.
func (t *tree) setupNumbers() []int { return t.firstNumbers(0, 8) }

// lowerSetup tries the first few values of each setting.
func (s *shrinker) lowerSetup() {
	s.sweep(func(t *tree) int { return len(t.setupNumbers()) }, func(t *tree, k int, propose proposer) {
		i := t.setupNumbers()[k]
		for _, d := range []uint64{0, 1, 2, 3, distance(t.tape[i]) / 2} {
			if d < distance(t.tape[i]) {
				propose(t.set(i, atDistance(t.tape[i], d)))
			}
		}
	})
}

// cutWithSetup lowers a setting, such as a capacity, and cuts the calls that served to reach it.
func (s *shrinker) cutWithSetup() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		calls := leadingCalls(t)
		for _, i := range t.setupNumbers() {
			d := distance(t.tape[i])
			if d == 0 || k >= len(calls) {
				continue
			}
			lowered := t.set(i, atDistance(t.tape[i], d-1))
			propose(lowered, t.cut(calls[k]))
			if half := int(min(d/2, uint64(len(calls)))); half > 1 && k%half == 0 && k+half <= len(calls) {
				propose(append(t.cutAll(calls[k:k+half]), t.set(i, atDistance(t.tape[i], d-d/2)))...)
			}
			for _, other := range after(calls, k, t.reach()) {
				if t.value(other) != t.value(calls[k]) && !s.Flaky {
					propose(lowered, t.cut(calls[k]), t.cut(other))
				}
			}
		}
	})
}

// cutWithGrowth has the calls of one rule do more, and cuts a call that they may have made needless.
func (s *shrinker) cutWithGrowth() {
	s.sweepGroups(func(t *tree) [][]int {
		return t.columns(t.where(func(i int) bool {
			c := t.tape[i]
			return c.Kind == engine.List && c.Hi > 1 && !t.isLeaf(i) ||
				(c.Kind == engine.Int || c.Kind == engine.Uint) && distance(c) > 0 && t.tape[t.parent[i]].Kind != engine.List
		}))
	}, func(t *tree, column []int, propose proposer) {
		var doubled []patch
		for _, i := range column {
			doubled = append(doubled, t.absorb(i, i, clampedSum)...)
		}
		for _, calls := range groupBy(leadingCalls(t), t.value) {
			propose(append(doubled, t.cut(calls[0]))...)
		}
	})
}

// cutWithShift cuts a call and lowers the later numbers that may have counted it, such as indexes.
func (s *shrinker) cutWithShift() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		call := t.calls[k]
		counts := filter(within(t.numbers, t.end[call], len(t.tape)), func(i int) bool {
			return 0 < t.value(i) && t.value(i) <= int64(len(t.calls))
		})
		groups := append([][]int{counts}, t.columns(counts)...)
		for _, group := range groups[:min(len(groups), t.reach())] {
			propose(append(t.setAll(group, func(c engine.Choice) int64 { return c.Value - 1 }), t.cut(call))...)
		}
	})
}

// cutWithSubstitution cuts a call such as a copy or a rename. Later calls take one of its arguments
// for another, or the failing call takes over an argument.
func (s *shrinker) cutWithSubstitution() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		if k+1 >= len(t.calls) || len(t.calls) > fewCalls {
			return
		}
		call, last := t.calls[k], t.calls[len(t.calls)-1]
		later := within(t.numbers, t.end[call], len(t.tape))
		for _, arg := range t.firstNumbers(call, 3) {
			substitute := func(numbers []int) {
				if patches := t.setAll(numbers, constant(t.value(arg))); len(patches) > 0 && t.alike(arg, numbers[0]) {
					propose(append(patches, t.cut(call))...)
				}
			}
			for _, other := range t.firstNumbers(call, 3) {
				substitute(filter(later, func(i int) bool { return t.number(i) == t.number(other) }))
			}
			for _, numbers := range singly(t.firstNumbers(last, 3)) {
				substitute(numbers)
			}
		}
	})
}

// fuseCalls replaces two neighbours by a call of another rule, with the arguments of either.
func (s *shrinker) fuseCalls() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		if k+1 >= len(t.calls) || len(t.calls) > fewCalls {
			return
		}
		kept, other := t.calls[k], t.calls[k+1]
		if len(t.span(other)) > len(t.span(kept)) {
			kept, other = other, kept
		}
		for rule := range int64(s.Rules) {
			propose(t.set(kept, rule), t.cut(other))
		}
	})
}
