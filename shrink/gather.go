package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// gatherCalls replaces all calls of a rule by one call of another that works in bulk: it takes
// their arguments as a collection, or their number as a count.
func (s *shrinker) gatherCalls() {
	s.sweepGroups(func(t *tree) [][]int { return groupBy(t.calls, t.value) }, func(t *tree, calls []int, propose proposer) {
		last := calls[len(calls)-1]
		for rule := range int64(s.Rules) {
			if rule == t.value(last) {
				continue
			}
			if host := t.lastCallOf(rule); host >= 0 {
				if grown := t.gathered(calls, t, host); grown != nil {
					propose(append(t.cutAll(calls), t.replace(host, grown))...)
				}
			}
			if len(calls) < 2 {
				continue
			}
			for _, model := range s.models(rule) {
				if call := t.gathered(calls, model, 0); call != nil {
					call[0].Label = t.tape[last].Label
					propose(append(t.cutAll(calls[:len(calls)-1]), t.replace(last, call))...)
				}
			}
		}
	})
}

func (t *tree) lastCallOf(rule int64) int {
	for _, call := range slices.Backward(t.calls) {
		if t.value(call) == rule {
			return call
		}
	}
	return -1
}

// models returns what a call of the rule may look like: one from the original case, or guesses.
func (s *shrinker) models(rule int64) []*tree {
	if call := s.original.lastCallOf(rule); call >= 0 {
		return []*tree{newTree(atDepth(s.original.span(call), 0))}
	}
	call := engine.Choice{Kind: engine.Call, Value: rule}
	return []*tree{
		newTree(engine.Tape{call, {Kind: engine.List, Depth: 1, Hi: engine.MaxLen}}),
		newTree(engine.Tape{call, {Kind: engine.Int, Depth: 1, Hi: engine.MaxLen}}),
	}
}

// gathered copies a call of model, and adds the given calls of t to its last collection or integer.
// It returns nil if there is neither.
func (t *tree) gathered(calls []int, model *tree, call int) engine.Tape {
	for _, arg := range slices.Backward(model.children(call)) {
		c, span := model.tape[arg], slices.Clone(model.span(call))
		switch {
		case c.Kind == engine.Int || c.Kind == engine.Uint:
			span[arg-call].Value = moved(c, uint64(len(calls)), true)
			return span
		case c.Kind == engine.List && c.Hi > 1:
			wantsGroups := model.isLeaf(arg) || model.tape[arg+1].Kind == engine.Group
			var elements engine.Tape
			for _, from := range calls {
				elements = append(elements, atDepth(t.asElement(from, wantsGroups), c.Depth+1)...)
			}
			return slices.Insert(span, model.end[arg]-call, elements...)
		}
	}
	return nil
}

// asElement returns a call's arguments as one value: all in a group, or else the first.
func (t *tree) asElement(call int, grouped bool) engine.Tape {
	if args := t.children(call); len(args) == 1 || len(args) > 1 && !grouped {
		return t.span(args[0])
	}
	group := slices.Clone(t.span(call))
	group[0] = engine.Choice{Kind: engine.Group, Depth: group[0].Depth}
	return group
}
