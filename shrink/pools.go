package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// Passes that follow pooled values from the calls that produce them to those that use them.

func isPick(c engine.Choice) bool { return c.Kind == engine.Pick }

// cutProducer cuts a call with all that descend from it.
func cutProducer(t *tree, k int, propose proposer) {
	producer := t.calls[k]
	serial := t.tape[producer].Label
	gone, family := map[uint32]bool{serial: true}, []int{producer}
	var uses []int
	for _, call := range t.calls[k+1:] {
		for i := call; i < t.end[call]; i++ {
			if c := t.tape[i]; isPick(c) && gone[c.Producer()] {
				gone[t.tape[call].Label], family = true, append(family, call)
				if c.Producer() == serial {
					uses = append(uses, i)
				}
			}
		}
	}
	propose(t.cutAll(family)...)

	// Or keep its users, and give them the values that it used itself, or another on offer.
	redirect := func(id func(engine.Choice) int64) { propose(append(t.setAll(uses, id), t.cut(producer))...) }
	for _, c := range t.span(producer) {
		if isPick(c) {
			redirect(constant(c.Value))
		}
	}
	redirect(func(c engine.Choice) int64 { return c.Hi })
	if k > 0 {
		redirect(constant(engine.PoolID(t.tape[t.calls[k-1]].Label, 0)))
	}
}

// fuseWithProducer replaces a call and the producer of one of its arguments by a single producer,
// as when making a node and attaching it become making a child.
func (s *shrinker) fuseWithProducer() {
	s.sweep(everyCall, func(t *tree, k int, propose proposer) {
		user := t.calls[k]
		if len(t.calls) > fewCalls {
			return
		}
		for _, pick := range filter(t.children(user), func(i int) bool { return isPick(t.tape[i]) }) {
			serial := t.tape[pick].Producer()
			producer := slices.IndexFunc(t.calls[:k], func(call int) bool { return t.tape[call].Label == serial })
			if producer < 0 {
				continue
			}
			for rule := range int64(s.Rules) {
				fused := t.set(user, rule)
				fused.with[0].Label = serial
				propose(t.cut(t.calls[producer]), fused, t.cut(pick))
			}
		}
	})
}

// lowerPicks prefers old pooled values, which frees the producers of newer ones.
func (s *shrinker) lowerPicks() {
	s.sweep(everyChoice, func(t *tree, i int, propose proposer) {
		if c := t.tape[i]; isPick(c) && c.Value != c.Lo {
			propose(t.set(i, c.Lo))
		}
	})
}
