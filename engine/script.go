package engine

import "math"

// A mode says where a Source gets its choices.
type mode uint8

const (
	inventing mode = iota
	replaying      // from a script; what it lacks is the simplest choice
	decoding       // from a fuzzer's bytes, likewise
	recalling      // one value from earlier in the case; what it lacks is invented
	varying        // as recalling, with a small change
)

// A cursor walks a script in step with the tape being recorded.
type cursor struct {
	mode       mode
	script     Tape
	shift      int // tape depth less script depth
	recalledAt int // the depth at which the recalled value ends
	decoded    Choice
	misfit     bool // the script did not hold exactly what was asked for
}

// follow takes the coming choices from script, whose first choice now stands at depth.
func (c *cursor) follow(script Tape, depth int, m mode) {
	c.mode, c.script, c.recalledAt = m, script, depth
	if len(script) > 0 {
		c.shift = depth - int(script[0].Depth)
	}
}

// next returns the script's choice for the value about to be made, or nil if it has none.
func (s *Source) next(kind Kind) *Choice {
	if s.mode == inventing {
		return nil
	}
	return s.advance(kind)
}

// obeys reports whether choices come from the script alone.
func (c *cursor) obeys() bool { return c.mode == replaying || c.mode == decoding }

func (s *Source) advance(kind Kind) *Choice {
	if s.mode == decoding {
		if kind == Group {
			return nil
		}
		return s.decode(kind)
	}
	depth := s.depth - s.shift
	for len(s.script) > 0 && int(s.script[0].Depth) > depth {
		s.script = s.script[1:]
	}
	if len(s.script) == 0 || int(s.script[0].Depth) < depth {
		s.misfit = true
		return nil
	}
	c := &s.script[0]
	s.script = s.script[1:]
	if s.mode == varying && kind < List && s.below(4) == 0 {
		return nil
	}
	if c.Kind != kind {
		s.misfit = true
		if c.Kind > Uint || kind > Uint { // integers keep their value across signedness
			return nil
		}
	}
	return c
}

// children counts the children of the choice that next has just returned.
func (s *Source) children() (n int) {
	if s.mode == decoding {
		return int(uint64(s.decoded.Value) / 2 % 64) // the low bit says whether it is nil
	}
	depth := s.depth - s.shift + 1
	for i := range s.script {
		if d := int(s.script[i].Depth); d < depth {
			break
		} else if d == depth {
			n++
		}
	}
	return n
}

// fit returns the integer in [lo, hi] nearest to v.
func (c *cursor) fit(kind Kind, v, lo, hi int64) int64 {
	if within(v, lo, hi) {
		return v
	}
	c.misfit = true
	if c.mode == decoding {
		return lo + int64(uint64(v)%(uint64(hi-lo)+1))
	}
	if kind == Uint {
		return int64(min(max(uint64(v), uint64(lo)), uint64(hi)))
	}
	return min(max(v, lo), hi)
}

func (c *cursor) fitFloat(v, lo, hi float64) float64 {
	if floatWithin(v, lo, hi) {
		return v
	}
	c.misfit = true
	if math.IsNaN(v) {
		v = 0
	}
	return min(max(v, lo), hi)
}

// within works for signed and unsigned bounds alike.
func within(v, lo, hi int64) bool { return uint64(v-lo) <= uint64(hi-lo) }

func floatWithin(v, lo, hi float64) bool {
	return lo <= v && v <= hi || math.IsInf(lo, -1) && math.IsInf(hi, 1)
}
