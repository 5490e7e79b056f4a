package engine

import (
	"math"
	"math/bits"
)

// An inventor makes up choices. Each case has its own mix of kinds of value, so that extremes,
// or small numbers, or repeats, arrive together.
type inventor struct {
	random
	mix    *mix
	memory memory

	turn, turnDepth int // see wayOut
}

// A mix gives the shares, out of 256, at which each way of choosing a number ends.
// What is left over is uniform.
type mix struct {
	repeat, beside, small, edge, constant, wide uint8

	smallBits uint8 // small numbers are below 1<<smallBits
	meanLen   uint8
}

var mixes = [...]mix{
	{repeat: 80, beside: 112, small: 184, edge: 200, constant: 224, wide: 244, smallBits: 4, meanLen: 5},
	{repeat: 64, beside: 96, small: 244, edge: 248, constant: 252, wide: 254, smallBits: 3, meanLen: 3},
	{repeat: 56, beside: 80, small: 100, edge: 164, constant: 228, wide: 244, smallBits: 2, meanLen: 8},
	{repeat: 32, beside: 64, small: 160, edge: 168, constant: 184, wide: 224, smallBits: 7, meanLen: 12},
}

// constants are the powers of two and ten, each with its neighbours, and their negatives.
var constants = func() (all []int64) {
	add := func(v int64) { all = append(all, v, v-1, v+1, -v, -v-1, -v+1) }
	for shift := 3; shift < 64; shift++ {
		if shift <= 16 || shift%8 == 0 || shift%32 == 31 || shift == 53 {
			add(1 << shift)
		}
	}
	for v := int64(10); v <= 1e9; v *= 10 {
		add(v)
	}
	return all
}()

var floatConstants = [...]float64{
	0, math.Copysign(0, -1), 1, -1, 0.5, 0.1, 1.0 / 3, 1 << 24, 1 << 53, 1 << 63, -(1 << 63),
	math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, math.MaxFloat32,
	math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat32,
}

func (in *inventor) reset(seed uint64) {
	in.random = random(seed)
	in.memory.clear()
	in.turn, in.turnDepth = 0, 0
	in.remix()
}

func (in *inventor) remix() { in.mix = &mixes[in.below(len(mixes))] }

// earlier returns one of n positions, favouring the last few.
func (in *inventor) earlier(n int) int {
	r := in.bits()
	among := uint64(n)
	if r&1 == 0 {
		among = min(among, 3)
	}
	back, _ := bits.Mul64(r, among)
	return n - 1 - int(back)
}

func (in *inventor) inventInteger(lo, hi, simplest int64, label uint32) int64 {
	seen := in.memory.of(label)
	r := in.bits()
	way, sign := uint8(r), int64(r>>8&1)*2-1
	r >>= 16
	var v int64
	switch m := in.mix; {
	case way < m.beside && len(*seen) > 0:
		v = (*seen)[in.earlier(len(*seen))]
		if way >= m.repeat {
			v += sign
		}
	case way < m.small:
		v = int64(r >> 2 & (1<<m.smallBits - 1))
		if r&3 == 0 && within(simplest-v, lo, hi) || simplest == hi {
			v = -v
		}
		v += simplest
	case way < m.edge:
		v = [...]int64{lo, hi, lo, hi, lo + 1, hi - 1, simplest, hi}[r&7]
	case way < m.constant:
		v = constants[in.below(len(constants))]
	case way < m.wide:
		v = simplest + sign*int64(in.upTo(uint64(hi-lo))>>in.below(bits.Len64(uint64(hi-lo))+1))
	default:
		v = lo + int64(in.upTo(uint64(hi-lo)))
	}
	if !within(v, lo, hi) {
		v = lo + int64(in.upTo(uint64(hi-lo)))
	}
	*seen = append(*seen, v)
	return v
}

func (in *inventor) inventFloat(lo, hi float64, label uint32) float64 {
	seen := in.memory.of(label)
	var v float64
	switch way, m := uint8(in.bits()), in.mix; {
	case way < m.beside && len(*seen) > 0:
		v = math.Float64frombits(uint64((*seen)[in.earlier(len(*seen))]))
		if way >= m.repeat {
			v = math.Nextafter(v, math.Inf(in.below(2)-1))
		}
	case way < m.small:
		v = float64(in.below(4<<m.smallBits)-1<<m.smallBits) / [...]float64{1, 1, 2, 10}[in.below(4)]
	case way < m.edge:
		v = [...]float64{lo, hi}[in.below(2)]
	case way < m.constant:
		v = floatConstants[in.below(len(floatConstants))]
	case way < m.wide:
		v = math.Ldexp(2*in.unit()-1, in.below(64)-20)
	default:
		v = math.Float64frombits(in.bits())
	}
	if !floatWithin(v, lo, hi) {
		u := in.unit()
		v = min(max(max(lo, -math.MaxFloat64)*(1-u)+min(hi, math.MaxFloat64)*u, lo), hi)
	}
	*seen = append(*seen, floatBits(v))
	return v
}

// inventLen favours short collections, the more so the deeper they lie, and now and then goes long.
// A stated maximum, one below MaxLen, is reached.
func (in *inventor) inventLen(lo, hi, depth int) int {
	room := hi - lo
	r := in.bits()
	reach := 2 * int(in.mix.meanLen) >> max(0, depth-2)
	if r&31 == 0 && depth <= 3 {
		if reach = 130; hi < MaxLen {
			if r&32 == 0 {
				return hi
			}
			reach = room
		}
	}
	n, _ := bits.Mul64(r, uint64(min(room, max(reach, 1)))+1)
	return lo + int(n)
}

func (in *inventor) inventPresence(depth int) bool { return in.below(32) >= 3+depth }

// inventChars draws a text from the first few characters of its alphabet, or many, or all.
func (in *inventor) inventChars(dst []int32, n int) {
	width := uint64(min(n, [...]int{2, 4, 26, 26, 96, 96, 160, math.MaxInt32}[in.bits()&7]))
	var r uint64
	for i := range dst {
		if i%3 == 0 {
			r = in.bits()
		}
		var c uint64
		c, r = bits.Mul64(r, width)
		dst[i] = int32(c)
	}
}

func (in *inventor) inventBytes(dst []byte) {
	way := in.bits() & 3
	var r uint64
	for i := range dst {
		if i%8 == 0 {
			r = in.bits()
		}
		dst[i] = byte(r)
		if way == 0 {
			dst[i] = [...]byte{0, 0, 1, 2, 0x7f, 0x80, 0xff, 0xff}[r&7]
		}
		r >>= 8
	}
}

// wayOut names the generator to choose once a value has grown enough. Nothing says which of them
// ends the recursion, so it moves to the next whenever the last one led much deeper. A little
// deeper means nothing: a leaf may have variants of its own.
func (in *inventor) wayOut(depth int) int {
	if in.turnDepth == 0 || depth < in.turnDepth {
		in.turnDepth = depth
	} else if depth > in.turnDepth+12 {
		in.turn, in.turnDepth = in.turn+1, depth
	}
	return in.turn
}
