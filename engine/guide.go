package engine

// Separator, or any byte above it, ends a step in the bytes of a fuzzer, so that random bytes often
// make new steps. Since no step says how long it is, changing, adding or dropping a byte changes
// that step alone, or splits it, or joins it to the next.
const Separator = 0xf0

// Decode turns a fuzzer's bytes into a guide, for a [Case] that is Raw. What comes before the first
// separator is for Setup. Each further piece is a byte that picks a rule and the bytes of its choices.
// In the guide, a hash of the piece follows those.
func Decode(data []byte, rules int) Tape {
	guide := append(make(Tape, 0, len(data)+2), Choice{Kind: Setup})
	var serial uint32
	var hash uint64
	endStep := func() { guide, hash = append(guide, Choice{Kind: Group, Value: int64(hash), Depth: 1}), 0 }
	for i, b := range data {
		switch {
		case b >= Separator:
			continue
		case i > 0 && data[i-1] >= Separator:
			endStep()
			serial++
			guide = append(guide, Choice{Kind: Call, Value: int64(int(b) % rules), Label: serial})
		default:
			guide = append(guide, Choice{Kind: Uint, Value: int64(b), Depth: 1})
		}
		hash = hash*257 + uint64(b)
	}
	endStep()
	return guide
}

const lastByteLimit = 0xc0

// decode reads the next choice from a script of bytes, as a number that fit then wraps into range.
// Its last byte is below 0xc0. Those before, up to the separator's value, are digits in base 48.
//
// Past a step's last byte, collections are empty and numbers come from the step's hash. The fuzzer
// trims its inputs, and is far likelier to change a byte that is there than to add one at the end.
func (s *Source) decode(kind Kind) *Choice {
	if len(s.script) == 0 {
		return nil
	}
	var u uint64
	if s.script[0].Kind == Group {
		if kind != Int && kind != Uint && kind != Float {
			return nil
		}
		u = derive(uint64(s.script[0].Value), uint64(len(s.tape)-s.start)) % lastByteLimit
	}
	for scale := uint64(1); s.script[0].Kind != Group; scale *= Separator - lastByteLimit {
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
