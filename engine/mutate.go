package engine

import (
	"math"
	"math/bits"
	"slices"
)

// UpTo returns t as far as the step that holds the call with the given serial number, or all of t if
// none does, and how many steps that is.
func (t Tape) UpTo(serial uint32) (prefix Tape, steps int) {
	found := false
	for i := 1; i < len(t); i++ {
		if t[i].Depth == 0 {
			if found {
				return t[:i], steps
			}
			steps++
		}
		found = found || t[i].Kind == Call && t[i].Label == serial
	}
	return t, steps
}

// Mutate returns a guide for a case near best, which scored better than lower, if that is set.
// A case that outlives its guide goes on with invented steps.
func Mutate(best, lower Tape, rules, maxSteps int, seed uint64) Tape {
	m := mutant{random: random(derive(seed, 2)), tape: slices.Clone(best), rules: rules}
	if _, steps := best.UpTo(0); steps < maxSteps && m.below(3) == 0 {
		return m.tape // the invented steps are the change
	}
	if m.below(2) == 0 && m.pressOn(lower) {
		return m.tape
	}
	for more := len(m.tape) > 1; more; more = len(m.tape) > 1 && m.below(3) == 0 {
		m.edit()
	}
	return m.tape
}

type mutant struct {
	random
	tape  Tape
	rules int
}

// pressOn moves a number by about as much as it moved since lower. What helped last is the best
// guess at which number matters, and at what scale.
func (m *mutant) pressOn(lower Tape) bool {
	at, moved := 0, 0
	for i := range min(len(lower), len(m.tape)) {
		c, was := &m.tape[i], &lower[i]
		if c.Kind != was.Kind || c.Depth != was.Depth {
			break
		}
		if c.Kind <= Float && c.Value != was.Value {
			if moved++; m.below(moved) == 0 {
				at = i
			}
		}
	}
	if moved == 0 {
		return false
	}
	c, was := &m.tape[at], lower[at].Value
	factor := math.Ldexp(m.unit()-0.5, 3-m.below(6))
	if c.Kind == Float {
		v := floatOf(c.Value)
		c.Value = floatBits(v + (v-floatOf(was))*factor)
	} else {
		step := min(max(float64(c.Value-was)*factor, -1<<62), 1<<62)
		c.Value += int64(step + math.Copysign(1, step))
	}
	return true
}

func (m *mutant) edit() {
	t := m.tape
	at := 1 + m.below(len(t)-1)
	c, end := &t[at], t.End(at)
	parent := at - 1
	for parent >= 0 && t[parent].Depth >= c.Depth {
		parent--
	}
	inSequence := parent < 0 || t[parent].Kind == List || t[parent].Kind == Round
	// Whatever a guide lacks, or holds that does not fit, is invented.
	blank := Choice{Kind: Setup, Depth: c.Depth}
	if c.Kind == Call {
		blank = Choice{Kind: Call, Depth: c.Depth, Worker: c.Worker, Value: int64(m.below(m.rules)), Label: lastSerial(t) + 1}
	}
	switch way := m.below(8); {
	case c.Kind <= Variant && (m.below(3) > 0 || !inSequence):
		c.Value = m.nudge(c)
	case inSequence && way < 3:
		m.tape = slices.Delete(t, at, end)
	case inSequence && way < 5:
		m.tape = slices.Insert(t, end, renumbered(t, at, end)...)
	case inSequence && way < 7:
		m.tape = slices.Insert(t, [2]int{at, end}[way-5], blank)
	case c.Kind == List && way != 0:
		m.tape = slices.Insert(t, end, Choice{Kind: Setup, Depth: c.Depth + 1})
	default:
		m.tape = slices.Replace(t, at, end, blank)
	}
}

// nudge returns a value at any scale of distance from that of c.
func (m *mutant) nudge(c *Choice) int64 {
	sign := int64(m.below(2))*2 - 1
	switch {
	case c.Kind == Float:
		v := floatOf(c.Value)
		return floatBits(v + float64(sign)*math.Ldexp(math.Abs(v)+m.unit(), 2-m.below(1+m.below(53))))
	case c.Kind == Variant || uint64(c.Hi-c.Lo) < 256 && m.below(2) == 0:
		return c.Lo + int64(m.upTo(min(uint64(c.Hi-c.Lo), uint64(2*(c.Value-c.Lo)+96))))
	}
	size := bits.Len64(uint64(c.Hi - c.Lo))
	if m.below(4) > 0 { // mostly no further than a few times its own size
		size = min(size, bits.Len64(uint64(max(c.Value, -c.Value)))+4)
	}
	return c.Value + sign*int64(1+m.upTo(1<<m.below(size+1)-1)/2)
}

func floatOf(v int64) float64 { return math.Float64frombits(uint64(v)) }

// renumbered copies a span, giving its calls serial numbers that t has not used.
func renumbered(t Tape, from, to int) Tape {
	serial, span := lastSerial(t), slices.Clone(t[from:to])
	for i := range span {
		if span[i].Kind == Call {
			serial++
			span[i].Label = serial
		}
	}
	return span
}

func lastSerial(t Tape) (serial uint32) {
	for i := range t {
		if t[i].Kind == Call {
			serial = max(serial, t[i].Label)
		}
	}
	return serial
}
