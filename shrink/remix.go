package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// Random edits that replace the whole tape.

// remix replaces the whole tape by a longer one made of its calls, often with lower settings.
func (m *mutator) remix() []patch {
	tape := slices.Clone(m.span(0))
	for _, i := range m.setupNumbers() {
		if d := distance(m.tape[i]); d > 0 && !m.oneIn(4) {
			tape[i].Value = atDistance(m.tape[i], m.Uint64N(d))
		} else if m.oneIn(4) {
			tape[i].Value = m.otherValue(m.tape[i])
		}
	}
	copies := map[uint32][]int{} // the serial numbers of the copies of each call
	variety, foreign := 2<<m.IntN(4), m.oneIn(2)
	for range min(8*len(m.calls), len(m.calls)+64) {
		from := m.tree
		if foreign {
			from = m.source()
		}
		span := m.vary(from, m.oneOf(from.calls), variety)
		for i, c := range span {
			if serials := copies[c.Producer()]; isPick(c) && len(serials) > 0 {
				span[i].Value = engine.PoolID(uint32(m.oneOf(serials)), int(uint32(c.Value)))
			}
		}
		m.serial++
		copies[span[0].Label] = append(copies[span[0].Label], int(m.serial))
		span[0].Label = m.serial
		tape = append(tape, span...)
	}
	return []patch{{0, len(m.tape), tape}}
}

// redeal keeps some of the calls, and deals each argument a new order of small numbers.
// The shape of a tree or a heap comes from that order, and simplified values have lost most of it.
func (m *mutator) redeal() []patch {
	calls := slices.Clone(leadingCalls(m.tree))
	if len(calls) < 3 {
		return nil
	}
	m.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	t := newTree(m.apply(m.cutAll(calls[:1+m.IntN(1+m.IntN(len(calls)-1))])))
	columns := t.columns(within(t.numbers, t.end[0], len(t.tape)))
	longest := 0
	for _, column := range columns {
		longest = max(longest, len(column))
	}
	if longest < 3 {
		return nil
	}
	var patches []patch
	for _, column := range columns {
		if len(columns) > 2 && m.oneIn(3) {
			continue // its values may matter as they are
		}
		for k, n := range m.Perm(longest)[:len(column)] {
			c := t.tape[column[k]]
			if c.Value = simplest(c); uint64(n) > uint64(c.Hi-c.Value) {
				n %= int(c.Hi-c.Value) + 1
			}
			patches = append(patches, t.set(column[k], c.Value+int64(n)))
		}
	}
	return []patch{{0, len(m.tape), t.apply(patches)}}
}
