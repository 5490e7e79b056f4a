package shrink

import (
	"math/rand/v2"

	"github.com/hegel/hegel/engine"
)

// A mutator makes one random edit of a tree, from its own material and that of the original case.
type mutator struct {
	*tree
	*rand.Rand
	original *tree
	rules    int
	serial   uint32 // the last one given out
}

func (m *mutator) oneOf(items []int) int { return items[m.IntN(len(items))] }
func (m *mutator) oneIn(n int) bool      { return m.IntN(n) == 0 }

// mutation moves a call or makes a change or two, and usually cuts a call as well.
func (m *mutator) mutation() (patches []patch) {
	if len(m.calls) < 2 {
		return nil
	}
	if !m.oneIn(4) {
		patches = append(patches, m.cut(m.oneOf(leadingCalls(m.tree))))
	}
	if m.oneIn(6) {
		call := m.oneOf(m.calls)
		moved := m.replace(m.oneOf(m.calls), m.span(call))
		return append(patches, m.cut(call), insert(moved.from, moved.with))
	}
	for {
		if patches = append(patches, m.change()...); !m.oneIn(3) {
			return patches
		}
	}
}

func (m *mutator) change() []patch {
	call, i := m.oneOf(m.calls), m.IntN(len(m.tape))
	switch way := m.IntN(9); {
	case way < 4 && len(m.numbers) > 0:
		i = m.oneOf(m.numbers)
		v, changed := m.otherValue(m.tape[i]), []int{i}
		if m.oneIn(2) {
			changed = filter(m.numbers, func(j int) bool { return m.number(j) == m.number(i) && (j == i || !m.oneIn(4)) })
		}
		return m.setAll(changed, constant(v))
	case way < 6 && isValue(m.tape[i]) && !m.isNumber(i):
		return m.changeCompound(i)
	case way < 7:
		return []patch{m.set(call, int64(m.IntN(max(1, m.rules))))}
	}
	span := m.borrowCall()
	span[0].Label = m.tape[call].Label
	return []patch{m.replace(call, span)}
}

// changeCompound doubles a list, or copies another value of the same type.
func (m *mutator) changeCompound(i int) []patch {
	c := m.tape[i]
	switch {
	case isPick(c):
		return []patch{m.set(i, []int64{c.Lo, c.Hi, engine.PoolID(m.tape[m.oneOf(m.calls)].Label, 0)}[m.IntN(3)])}
	case c.Kind == engine.List && !m.isLeaf(i) && m.oneIn(2):
		return m.absorb(i, i, clampedSum)
	}
	from := m.source()
	if j := m.alikeIn(from, c); j >= 0 {
		return []patch{m.replace(i, from.span(j))}
	}
	return nil
}

func (m *mutator) source() *tree {
	if m.oneIn(3) {
		return m.original
	}
	return m.tree
}

// alikeIn returns a random choice of c's type in t, or -1 if it meets none soon.
func (m *mutator) alikeIn(t *tree, c engine.Choice) int {
	for range 32 {
		if i := m.IntN(len(t.tape)); t.tape[i].Kind == c.Kind && t.tape[i].Label == c.Label {
			return i
		}
	}
	return -1
}

// otherValue returns a value for the number c: one in use, a neighbour, a small one or an extreme.
func (m *mutator) otherValue(c engine.Choice) int64 {
	switch m.IntN(8) {
	case 0, 1:
		return moved(c, 1, m.oneIn(2))
	case 2, 3:
		return nth(c, m.IntN(2*len(m.calls)))
	case 4:
		return []int64{c.Hi, c.Hi, c.Lo, clampedSum(c, c)}[m.IntN(4)]
	}
	from := m.source()
	if i := m.alikeIn(from, c); i >= 0 && inRange(c, from.value(i)) {
		return from.value(i)
	}
	return simplest(c)
}

// borrowCall copies a call, with some of its numbers changed.
func (m *mutator) borrowCall() engine.Tape {
	from := m.source()
	return m.vary(from, m.oneOf(from.calls), 3)
}

// vary copies a span of t to depth 0, with one number in n changed.
func (m *mutator) vary(t *tree, i, n int) engine.Tape {
	span := atDepth(t.span(i), 0)
	span[0].Worker = 0
	for _, j := range t.numbersIn(i) {
		if m.oneIn(n) {
			span[j-i].Value = m.otherValue(span[j-i])
		}
	}
	return span
}
