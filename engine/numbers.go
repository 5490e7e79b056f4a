package engine

import (
	"math"
	"math/bits"
)

// A grid is the evenly spaced points on which most of a type's integers lie in one case. Whatever the
// spacing, they are often equal or add up exactly; with a wide one they also collide in hash tables.
type grid struct {
	units  [3]int64 // 1, the spacing, and the step of a sorted run
	origin uint8    // the simplest value, the highest or the lowest
}

func (in *inventor) newGrid(span uint64) grid {
	r := in.bits()
	g, unit := grid{}, int64(1)
	if room := bits.Len64(span); room > 6 && r&1 == 0 {
		unit = in.roundNumber(room - 3)
	}
	switch r >> 3 & 15 {
	case 0, 1, 2:
		g.origin, unit = 1, -unit
	case 3:
		g.origin = 2
	}
	g.units = [3]int64{1, unit, unit * (int64(r>>7&1)*2 - 1)}
	return g
}

// roundNumber returns a power of two or ten of at most so many bits. Either divides those above it,
// so the larger ones serve best.
func (in *inventor) roundNumber(size int) int64 {
	r := in.bits()
	size = max(min(size, [4]int{11, 21, 41, 62}[r&3])-scale(r, 4), 1)
	if r>>2&3 == 0 && size > 3 {
		return int64(math.Pow10(size * 3 / 10))
	}
	return 1 << size
}

// A recipe makes a number by adding one of a few evenly spaced steps to a base.
// The common ways are all recipes, so that a draw takes one random word and no jump that depends on it.
type recipe struct {
	reach              uint32 // how far back the base may lie
	from               uint8  // the list that holds it
	unit               uint8  // of the grid
	first, apart, many int8   // the steps
}

const far = math.MaxInt32

var recipes = [sweep]recipe{
	tiny:     {from: origin, reach: 1, unit: 1, apart: 1, many: 3},
	small:    {from: origin, reach: 1, unit: 1, apart: 1, many: 10},
	medium:   {from: origin, reach: 1, unit: 1, apart: 1, many: 100},
	behind:   {from: origin, reach: 1, unit: 1, first: -1, apart: -1, many: 6},
	again:    {from: every, reach: far},
	recent:   {from: every, reach: 3},
	peer:     {from: peers, reach: far},
	lastPeer: {from: peers, reach: 2},
	beside:   {from: every, reach: 4, first: -1, apart: 2, many: 2},
	adjacent: {from: every, reach: far, unit: 1, first: -1, apart: 2, many: 2},
	onward:   {from: peers, reach: 1, unit: 2, first: 1},
}

// constants are the powers of two and ten, from the least.
var constants = func() (all []int64) {
	for shift, ten := 3, int64(10); shift < 64; shift++ {
		if ten < 1<<shift && ten <= 1e9 {
			all, ten = append(all, ten), ten*10
		}
		if shift <= 16 || shift%8 == 0 || shift%32 == 31 || shift == 53 {
			all = append(all, 1<<shift)
		}
		if shift == 8 || shift == 16 || shift == 31 || shift == 32 { // where narrower types end
			all = append(all, 1<<shift, 1<<shift)
		}
	}
	return all
}()

// constantsUpTo counts the constants by their most bits.
var constantsUpTo = func() (counts [65]uint8) {
	for _, c := range constants {
		for size := bits.Len64(uint64(c) - 1); size <= 64; size++ {
			counts[size]++
		}
	}
	return counts
}()

// integers returns the history of a type's integers that have about as wide a range.
// An index, an amount and a key are different things, though all be ints.
func (in *inventor) integers(span uint64, label uint32) *history {
	key := label + uint32(min(span>>6, 1)+min(span>>24, 1))
	h := in.memory.find(key)
	if h == nil {
		h = in.memory.claim(key)
		h.grid = in.newGrid(span)
	}
	return h
}

// remember lets later draws repeat an integer that was not invented.
func (s *Source) remember(v, lo, hi int64, label uint32) {
	if !s.obeys() {
		place, _ := s.argument()
		s.integers(uint64(hi-lo), label).add(v, place)
	}
}

func (s *Source) inventInteger(lo, hi, simplest int64, label uint32) int64 {
	span := uint64(hi - lo)
	h := s.integers(span, label)
	if h.first[0] = simplest; h.origin != 0 {
		h.first[0] = [4]int64{1: hi, 2: lo}[h.origin&3]
	}
	place, m := s.argument()
	r := s.bits()
	var v int64
	if w := m.numbers[r&63]; w >= sweep {
		v = s.rareInteger(w, h, lo, hi, simplest)
	} else {
		c := &recipes[w]
		list := h.lists[int(c.from)+int(c.from>>1)*place]
		if len(list) == 0 {
			c, list = &recipes[small], h.lists[origin]
		}
		back := r >> 6 & (1<<26 - 1) * uint64(min(len(list), int(c.reach))) >> 26
		step := int64(c.first) + int64(c.apart)*int64(r>>32&0xfff*uint64(c.many)>>12)
		v = list[len(list)-1-int(back)] + step*h.units[c.unit]
	}
	anywhere := lo + int64(s.upTo(span))
	if !within(v, lo, hi) {
		v = anywhere
	}
	h.add(v, place)
	s.memory.note(v)
	return v
}

// rareInteger may return a value out of range.
func (in *inventor) rareInteger(w way, h *history, lo, hi, simplest int64) int64 {
	r, seen := in.bits(), h.lists[every]
	sign := int64(r&1)*2 - 1
	switch {
	case w == edge:
		return [8]int64{lo, hi, lo, hi, lo + 1, hi - 1, simplest, hi/2 + lo/2}[r&7]
	case w == constant:
		fitting := int(constantsUpTo[bits.Len64(uint64(hi))])
		v := constants[scale(r, fitting)] + [4]int64{0, 0, -1, 1}[r>>1&3]
		if r>>3&3 == 0 && within(-v, lo, hi) {
			return -v
		}
		return v
	case w == wide:
		v := int64(in.upTo(uint64(hi-lo)) >> scale(r, bits.Len64(uint64(hi-lo))))
		if !within(simplest+sign*v, lo, hi) {
			sign = -sign
		}
		return simplest + sign*v
	case w == foreign:
		return in.memory.latest[r>>8%recents] + [4]int64{0, 0, 1, -1}[r&3]
	case w == uniform || len(seen) == 0:
		return lo + int64(in.upTo(uint64(hi-lo)))
	case w == sweep:
		h.swept++
		return seen[(h.swept-1)%len(seen)]
	case w == combined:
		a, b := seen[in.earlier(len(seen))], seen[in.earlier(len(seen))]
		return [4]int64{a + b, a + b, max(a, b) - min(a, b), -a}[r&3]
	}
	return seen[in.earlier(len(seen))] + sign*in.roundNumber(bits.Len64(uint64(hi-lo))-1)
}

var floatConstants = [...]float64{
	0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1),
	0, math.Copysign(0, -1), math.NaN(), 1, -1, 0.5, 0.1, 1.0 / 3, 1 << 24, 1 << 53, 1 << 63, -(1 << 63),
	math.MaxFloat64, -math.MaxFloat64, math.MaxFloat32, math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat32,
}

func (s *Source) inventFloat(lo, hi float64, label uint32) float64 {
	h := s.memory.of(label)
	place, m := s.argument()
	r, seen := s.bits(), h.lists[every]
	earlier := func() float64 { return floatOf(seen[s.earlier(len(seen))]) }
	unit := [8]float64{1, 1, 1, 0.5, 0.1, 0.1, -1, -0.25}[s.fancy>>16&7]
	sign := float64(r>>6&1)*2 - 1
	var v float64
	switch w := m.numbers[r&63]; {
	case w <= behind:
		v = unit * float64(int(recipes[w].first)+int(recipes[w].apart)*scale(r, int(recipes[w].many)))
	case w == edge && r>>7&1 == 0:
		v = [2]float64{lo, hi}[r>>6&1]
	case w == edge || w == constant:
		v = floatConstants[scale(r, len(floatConstants))]
	case w == uniform && r>>7&1 == 0:
		v = math.Float64frombits(s.bits())
	case w == uniform || w == wide || w == foreign || len(seen) == 0:
		v = math.Ldexp(2*s.unit()-1, scale(r, 64)-20)
	case w == beside:
		v = math.Nextafter(earlier(), math.Inf(int(sign)))
	case w == adjacent:
		v = earlier() + sign*unit
	case w == onward:
		v = floatOf(seen[len(seen)-1]) + unit
	case w == combined:
		v = earlier() + sign*earlier()
	case w == congruent:
		v = -earlier()
	default:
		v = earlier()
	}
	if !floatWithin(v, lo, hi) {
		u := s.unit()
		v = min(max(max(lo, -math.MaxFloat64)*(1-u)+min(hi, math.MaxFloat64)*u, lo), hi)
	}
	h.add(floatBits(v), place)
	return v
}
