package engine

import "math/bits"

// A random is a wyrand generator. It is here, not in math/rand/v2, so that it inlines and so that
// a seed means the same cases in every Go release.
type random uint64

func (r *random) bits() uint64 {
	*r += 0xa0761d6478bd642f
	hi, lo := bits.Mul64(uint64(*r), uint64(*r)^0xe7037ed1a0b428db)
	return hi ^ lo
}

// below returns a number in [0, n).
func (r *random) below(n int) int { return scale(r.bits(), n) }

// chance is true n times in 16.
func (r *random) chance(n int) bool { return r.below(16) < n }

// scale maps a random word to [0, n) by its high bits, which leaves the low ones for other uses.
func scale(word uint64, n int) int {
	hi, _ := bits.Mul64(word, uint64(n))
	return int(hi)
}

// upTo returns a number in [0, n].
func (r *random) upTo(n uint64) uint64 {
	v := r.bits()
	if n+1 != 0 {
		v, _ = bits.Mul64(v, n+1)
	}
	return v
}

// unit returns a number in [0, 1).
func (r *random) unit() float64 { return float64(r.bits()>>11) / (1 << 53) }

// derive returns the seed of an independent stream, numbered n.
func derive(seed, n uint64) uint64 {
	r := random(seed ^ n*0x9e3779b97f4a7c15)
	r = random(r.bits() + n)
	return r.bits()
}

// CaseSeed returns the seed of case n of a run, from 1. Cases are independent, so they can run in
// any order. Yet they are spread more evenly than by chance, through the low 24 bits of their seeds.
func CaseSeed(run uint64, n int) uint64 {
	const golden = 159 // of 256
	return derive(run, uint64(n))<<24 | uint64(uint8(derive(run, 0))+uint8(n)*golden)<<16 | uint64(uint16(n-1))
}

// inTurn returns the one of n things that falls to a case. Cases take them one after another.
func inTurn(seed uint64, n int) int { return int(uint16(seed)) % n }

// spaced returns a random word that lies far from those of the cases just before and after.
func spaced(seed uint64) uint64 { return seed>>16<<56 | seed>>24<<16 }
