package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// Passes that rearrange compound values.

// isValue tells generated values from the steps that hold them, and from anything else on a tape.
func isValue(c engine.Choice) bool {
	switch c.Kind {
	case engine.Int, engine.Uint, engine.Float, engine.Variant, engine.Pick, engine.List, engine.Group:
		return true
	}
	return false
}

// hoist replaces a recursive value by one of its direct parts.
func (s *shrinker) hoist() { s.hoistBy(func(t *tree, part int) int { return t.end[part] }) }

// hoistFar replaces a recursive value by any of its parts.
func (s *shrinker) hoistFar() { s.hoistBy(func(_ *tree, part int) int { return part + 1 }) }

func (s *shrinker) hoistBy(next func(t *tree, part int) int) {
	s.sweep(everyChoice, func(t *tree, i int, propose proposer) {
		for part, n := i+1, 0; part < t.end[i] && n < 32 && isValue(t.tape[i]); {
			if !t.alike(i, part) {
				part++
				continue
			}
			propose(t.replace(i, t.span(part)))
			part, n = next(t, part), n+1
		}
	})
}

// pruneVariants tries the simplest value of each earlier generator.
func (s *shrinker) pruneVariants() { s.changeVariants((*tree).reset) }

// lowerVariants tries each earlier generator on the same choices.
func (s *shrinker) lowerVariants() { s.changeVariants((*tree).set) }

func (s *shrinker) changeVariants(change func(t *tree, i int, v int64) patch) {
	s.sweep(everyChoice, func(t *tree, i int, propose proposer) {
		if t.tape[i].Kind != engine.Variant || t.isLeaf(i) {
			return
		}
		for v := range min(t.value(i), 16) {
			propose(change(t, i, v))
		}
		propose(t.setAll(t.numbersIn(i), simplest)...)
	})
}

// sortSiblings puts values of one type in order of simplicity: all at once, or else by neighbours.
func (s *shrinker) sortSiblings() {
	s.sweep(everyChoice, func(t *tree, parent int, propose proposer) {
		values := filter(t.children(parent), func(i int) bool { return isValue(t.tape[i]) })
		order := func(i, j int) int { return compareSpans(t.span(i), t.span(j)) }
		for _, places := range groupBy(values, t.typeOf) {
			if slices.IsSortedFunc(places, order) {
				continue
			}
			var patches []patch
			for k, i := range slices.SortedStableFunc(slices.Values(places), order) {
				patches = append(patches, t.replace(places[k], t.span(i)))
			}
			propose(patches...)
			for k := range len(places) - 1 {
				if order(places[k], places[k+1]) > 0 {
					propose(t.swap(places[k], places[k+1])...)
				}
			}
		}
	})
}
