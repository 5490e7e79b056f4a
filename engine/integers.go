package engine

import (
	"math"
	"math/bits"
)

// A series holds the latest integers of one type in a case, and the grid of evenly spaced points on
// which most of them lie. Whatever the spacing, they are often equal or add up exactly; with a wide
// one they also collide in hash tables.
type series struct {
	units   [4]int64 // 1, the spacing, and the step of a sorted run
	fromTop bool     // the grid starts at the highest value, and not the simplest
	usual   int      // the bits in most wide values
	swept   int      // where on the tape a sweep has got to

	rings [1 + places]ring // all of them, and those in each place
}

// A ring keeps the latest integers added to it.
type ring struct {
	added  uint64
	values [ringSize]int64
}

const (
	ringSize = 128
	anyAge   = ringSize - 1
)

func (g *ring) add(v int64) {
	g.values[g.added%ringSize] = v
	g.added++
}

// earlier picks a value by 16 random bits. Its age is at most oldest, which is one below a power of two.
func (g *ring) earlier(oldest uint8, pick uint16) int64 {
	return g.values[(g.added-1-g.added*uint64(pick)>>16&uint64(oldest))%ringSize]
}

func (h *series) add(v int64, place int) {
	h.rings[0].add(v)
	h.rings[place&places].add(v)
}

// seriesKey tells integers apart by the width of their range too.
// An index, an amount and a key are different things, though all be ints.
func seriesKey(lo, hi int64, label uint32) uint32 {
	if span := uint64(hi - lo); span >= 1<<24 {
		return label + 2
	} else if span >= 1<<6 {
		return label + 1
	}
	return label
}

func (in *inventor) newSeries(lo, hi, simplest int64, label uint32) *series {
	h, r, unit := in.memory.series.claim(seriesKey(lo, hi, label)), in.bits(), int64(1)
	if room := bits.Len64(uint64(hi - lo)); room > 6 && r>>16&3 != 0 {
		unit = in.roundNumber(room - 3)
	}
	origin := simplest
	if h.fromTop = r>>1&3 == 0; h.fromTop {
		origin = hi
	}
	if origin == hi || r>>4&15 == 0 && lo < simplest {
		unit = -unit
	}
	h.units, h.swept = [4]int64{1, unit, unit * (int64(r>>8&1)*2 - 1)}, 0
	h.usual = 7 + scale(r, [4]int{5, 10, 20, 40}[r>>12&3])
	for i := range h.rings { // an empty ring offers its last value
		h.rings[i].added, h.rings[i].values[anyAge] = 0, origin+unit*int64(r>>9&7)
	}
	return h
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

// A recipe makes an integer by adding one of a few evenly spaced steps to a base. The common ways
// differ only in their recipes, so that a draw makes no jump that depends on chance.
type recipe struct {
	way                way
	recalls            int8  // all ones if the base is an earlier value, and not the grid's origin
	ring               uint8 // a mask for its place
	oldest             uint8
	unit               uint8 // of the grid
	first, apart, many int8  // the steps
}

// step picks one by the high bits of a random word.
func (c *recipe) step(r uint64) int64 {
	return int64(c.first) + int64(c.apart)*(int64(r>>48)*int64(c.many)>>16)
}

var recipes = [ways]recipe{
	tiny:     {unit: 1, apart: 1, many: 3},
	small:    {unit: 1, apart: 1, many: 10},
	medium:   {unit: 1, apart: 1, many: 100},
	behind:   {unit: 1, first: -1, apart: -1, many: 6},
	again:    {recalls: -1, oldest: anyAge},
	recent:   {recalls: -1, oldest: 3},
	peer:     {recalls: -1, ring: places, oldest: anyAge},
	lastPeer: {recalls: -1, ring: places, oldest: 1},
	beside:   {recalls: -1, oldest: 3, first: -1, apart: 2, many: 2},
	adjacent: {recalls: -1, oldest: anyAge, unit: 1, first: -1, apart: 2, many: 2},
	onward:   {recalls: -1, ring: places, unit: 2, first: 1},
}

// constants are round numbers, and more often those at which types end, from the least.
var constants = [...]int64{
	8, 10, 16, 32, 60, 64, 100, 128, 256, 256, 256, 512, 1000, 1024, 2048, 3600, 4096, 8192, 1e4, 1 << 14, 1 << 15,
	1 << 16, 1 << 16, 1 << 16, 86400, 1e5, 1e6, 1 << 20, 1 << 21, 1 << 24, 1 << 28, 1e9, 1 << 30, 1 << 31, 1 << 31, 1 << 31,
	1 << 32, 1 << 32, 1 << 32, 1 << 40, 1 << 48, 1 << 53, 1 << 56, 1e18, 1 << 62, math.MinInt64,
}

// constantsUpTo counts the constants by their most bits.
var constantsUpTo = func() (counts [65]uint8) {
	for _, c := range constants {
		for size := bits.Len64(uint64(c) - 1); size <= 64; size++ {
			counts[size]++
		}
	}
	return counts
}()

func (s *Source) inventInteger(lo, hi, simplest int64, label uint32) int64 {
	h := s.memory.series.find(seriesKey(lo, hi, label))
	if h == nil {
		s.newSeries(lo, hi, simplest, label)
		return s.inventInteger(lo, hi, simplest, label)
	}
	place, m := s.argument()
	r := s.bits()
	var v int64
	if c := &m.numbers[r&63]; c.way > onward {
		v = s.rareInteger(c.way, h, lo, hi, simplest, label)
	} else {
		if h.fromTop {
			simplest = hi
		}
		v = h.rings[place&int(c.ring)&places].earlier(c.oldest, uint16(r>>8))
		v = simplest ^ (simplest^v)&int64(c.recalls)
		v += c.step(r) * h.units[c.unit&3]
	}
	if !within(v, lo, hi) {
		v = lo + int64(s.upTo(uint64(hi-lo)))
	}
	h.add(v, place)
	s.memory.note(v)
	return v
}

// remember lets later draws repeat an integer that was not invented.
func (s *Source) remember(v, lo, hi int64, label uint32) {
	if s.obeys() {
		return
	}
	h := s.memory.series.find(seriesKey(lo, hi, label))
	if h == nil {
		h = s.newSeries(lo, hi, min(max(0, lo), hi), label)
	}
	place, _ := s.argument()
	h.add(v, place)
}

// rareInteger may return a value out of range.
func (s *Source) rareInteger(w way, h *series, lo, hi, simplest int64, label uint32) int64 {
	r, size := s.bits(), bits.Len64(uint64(hi-lo))
	sign, aside := int64(r&1)*2-1, int64(r>>1&1)-int64(r>>2&1)
	switch w {
	case uniform:
		return lo + int64(s.upTo(uint64(hi-lo)))
	case edge:
		return [8]int64{lo, hi, lo, hi, lo + 1, hi - 1, simplest, hi/2 + lo/2}[r&7]
	case constant:
		v := constants[scale(r, int(constantsUpTo[bits.Len64(uint64(hi))]))] + aside
		return [4]int64{v, v, v, v * (lo>>63 | 1)}[r>>3&3]
	case wide:
		drop := scale(r, size)
		if r>>3&3 != 0 {
			drop, sign = max(0, size-h.usual), h.units[1]>>63|1
		}
		switch simplest {
		case lo:
			sign = 1
		case hi:
			sign = -1
		}
		return simplest + sign*int64(s.upTo(uint64(hi-lo))>>drop)
	case foreign:
		return s.memory.latest[r>>8%recents] + aside
	case sweep:
		return s.sweep(h, label, r)
	}
	a := h.rings[0].earlier([2]uint8{3, anyAge}[r>>3&1], uint16(r>>16))
	if w == congruent {
		return a + sign*s.roundNumber(size-1)
	}
	b := h.rings[0].earlier([2]uint8{3, anyAge}[r>>4&1], uint16(r>>32))
	return [4]int64{a + b, a + b, max(a, b) - min(a, b), -a}[r&3]
}

// sweep takes the next integer of its type from the tape, which holds those too old for a ring.
func (s *Source) sweep(h *series, label uint32, r uint64) int64 {
	if h.swept >= len(s.tape) {
		h.swept = 0
	} else if r&31 == 0 {
		h.swept = scale(r, len(s.tape))
	}
	for end := min(h.swept+64, len(s.tape)); h.swept < end; {
		c := &s.tape[h.swept]
		if h.swept++; c.Label == label && c.Kind <= Uint {
			return c.Value
		}
	}
	return h.rings[0].earlier(anyAge, uint16(r>>8))
}
