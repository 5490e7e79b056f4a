package engine

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
)

// Mutate returns a guide for a case near best, one that scored well in the call with the given
// serial number. A case that outlives its guide goes on with invented steps.
func Mutate(best Tape, peak uint32, seed uint64) Tape {
	r := random(derive(seed, 2))
	guide := slices.Clone(best)
	roots := rootsOf(guide)
	// What came after the peak did not help, and its steps are better spent anew.
	if at := slices.IndexFunc(guide, func(c Choice) bool { return c.Kind == Call && c.Label == peak }); at >= 0 {
		after, _ := slices.BinarySearch(roots, at+1)
		guide = guide[:guide.End(roots[after-1])]
	}
	for edits := r.below(2) + r.below(2); edits >= 0; edits-- {
		guide = mutateOnce(guide, &r)
	}
	return guide
}

func rootsOf(t Tape) (roots []int) {
	for i := range t {
		if t[i].Depth == 0 {
			roots = append(roots, i)
		}
	}
	return roots
}

func mutateOnce(t Tape, r *random) Tape {
	if len(t) == 1 {
		return t
	}
	at := 1 + r.below(len(t)-1)
	c, end := &t[at], t.End(at)
	parent := at - 1
	for parent >= 0 && t[parent].Depth >= c.Depth {
		parent--
	}
	inSequence := parent < 0 || t[parent].Kind == List || t[parent].Kind == Round
	switch way := r.below(8); {
	case c.Kind <= Variant && (way < 6 || !inSequence):
		c.Value = nudge(c, r)
	case inSequence && way%2 == 0:
		return slices.Delete(t, at, end)
	case inSequence && way != 1:
		return slices.Insert(t, end, renumbered(t, at, end)...)
	case c.Kind == List: // an element that does not fit is invented
		return slices.Insert(t, end, Choice{Kind: Setup, Depth: c.Depth + 1})
	default: // and so is what is missing
		return slices.Delete(t, at+1, end)
	}
	return t
}

// nudge returns a value at any scale of distance from that of c.
func nudge(c *Choice, r *random) int64 {
	sign := int64(r.below(2))*2 - 1
	switch c.Kind {
	case Variant:
		return int64(r.upTo(uint64(min(c.Hi, 2*c.Value+96))))
	case Float:
		v := math.Float64frombits(uint64(c.Value))
		return floatBits(v + float64(sign)*math.Ldexp(math.Abs(v)+r.unit(), 2-r.below(24)))
	}
	scale := r.below(bits.Len64(uint64(c.Hi-c.Lo)) + 1)
	if r.below(2) == 0 {
		scale = r.below(scale + 1)
	}
	return c.Value + sign*int64(1+r.upTo(1<<scale-1)/2)
}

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

// Separator ends a step in the bytes of a fuzzer. Since no step says how long it is, changing,
// adding or dropping a byte changes that step alone, or splits it, or joins it to the next.
const Separator = 0xfe

// Decode turns a fuzzer's bytes into a guide, for a [Case] that is Raw. What comes before the first
// separator is for Setup. Each further piece is a byte that picks a rule and the bytes of its choices.
func Decode(data []byte, rules int) Tape {
	guide := make(Tape, 0, len(data)+1)
	serial := uint32(0)
	for piece := range bytes.SplitSeq(data, []byte{Separator}) {
		switch {
		case len(guide) == 0:
			guide = append(guide, Choice{Kind: Setup})
		case len(piece) > 0:
			serial++
			guide = append(guide, Choice{Kind: Call, Value: int64(int(piece[0]) % rules), Label: serial})
			piece = piece[1:]
		}
		for _, b := range piece {
			guide = append(guide, Choice{Kind: Uint, Value: int64(b), Depth: 1})
		}
	}
	return guide
}

const lastByteLimit = 0xc0

// decode reads the next choice from a script of bytes, as a number that fit then wraps into range.
// Its last byte is below 0xc0. Those before, up to the separator's value, are digits in base 62.
func (s *Source) decode(kind Kind) *Choice {
	if len(s.script) == 0 {
		return nil
	}
	var u uint64
	for scale := uint64(1); len(s.script) > 0; scale *= Separator - lastByteLimit {
		b := uint64(s.script[0].Value)
		s.script = s.script[1:]
		if u += b * scale; b < lastByteLimit {
			break
		}
	}
	v := int64(u)
	switch kind {
	case Int:
		v = int64(u>>1) ^ -int64(u&1)
	case Float: // small numbers are the integers and their halves, and large ones any bits
		if u < 1<<32 {
			v = floatBits(float64(int64(u>>1)^-int64(u&1)) / 2)
		}
	}
	s.decoded = Choice{Kind: kind, Value: v}
	return &s.decoded
}
