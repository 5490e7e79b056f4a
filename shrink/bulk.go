package shrink

import (
	"cmp"
	"slices"

	"github.com/hegel/hegel/engine"
)

// Passes that simplify many values in one attempt.

// simplifiable returns the numbers and floats that could be simpler.
func (t *tree) simplifiable() []int {
	return t.where(func(i int) bool {
		return (t.isNumber(i) || t.tape[i].Kind == engine.Float) && t.value(i) != simplestLeaf(t.tape[i])
	})
}

func simplestLeaf(c engine.Choice) int64 {
	if c.Kind == engine.Float {
		return floatBits(min(max(0, float(c.Lo)), float(c.Hi)))
	}
	return simplest(c)
}

func simplify(t *tree, leaves []int, propose proposer) { propose(t.setAll(leaves, simplestLeaf)...) }

func (s *shrinker) simplifyAll() {
	t := s.current
	s.try(t, t.setAll(t.simplifiable(), simplestLeaf)...)
}

// simplifyColumns finds the arguments that do not matter.
func (s *shrinker) simplifyColumns() {
	s.sweepGroups(func(t *tree) [][]int { return t.longColumns(t.simplifiable()) }, simplify)
}

// emptyColumns finds the collections whose contents do not matter.
func (s *shrinker) emptyColumns() {
	s.sweepGroups(func(t *tree) [][]int {
		return t.longColumns(t.where(func(i int) bool { return t.tape[i].Kind == engine.List && !t.isLeaf(i) }))
	}, func(t *tree, lists []int, propose proposer) {
		var patches []patch
		for _, list := range lists {
			patches = append(patches, t.reset(list, 0))
		}
		propose(patches...)
	})
}

func (t *tree) longColumns(items []int) [][]int {
	return slices.DeleteFunc(t.columns(items), func(column []int) bool { return len(column) < 2 })
}

func (s *shrinker) simplifyChunks() { s.simplifyRuns(len(s.current.simplifiable())/2, 6) }
func (s *shrinker) simplifyEach()   { s.simplifyRuns(max(1, len(s.current.simplifiable())/4), 1) }

func (s *shrinker) simplifyRuns(size, least int) {
	s.chunks(size, least, (*tree).simplifiable, func(t *tree, leaves []int, from, to int, propose proposer) {
		simplify(t, leaves[from:to], propose)
	})
}

// renumber gives the numbers of each type the simplest values that keep equal ones equal and others
// apart, or else the smallest that also keep their order.
func (s *shrinker) renumber() {
	s.sweepGroups(func(t *tree) [][]int {
		return append(groupBy(t.numbers, t.typeOf), t.columns(t.numbers)...)
	}, func(t *tree, numbers []int, propose proposer) {
		classes := groupBy(numbers, t.value)
		assign := func(value func(c engine.Choice, n int) int64) {
			var patches []patch
			for n, class := range classes {
				patches = append(patches, t.setAll(class, func(c engine.Choice) int64 { return value(c, n) })...)
			}
			propose(patches...)
		}
		assign(nth)
		slices.SortFunc(classes, func(a, b []int) int { return t.compareNumbers(a[0], b[0]) })
		assign(func(c engine.Choice, n int) int64 {
			c.Value = simplest(c)
			return moved(c, uint64(n), true)
		})
	})
}

// compareNumbers orders numbers of one type by value.
func (t *tree) compareNumbers(i, j int) int {
	if t.tape[i].Kind == engine.Int {
		return cmp.Compare(t.value(i), t.value(j))
	}
	return cmp.Compare(uint64(t.value(i)), uint64(t.value(j)))
}
