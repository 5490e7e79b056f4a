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
func (r *random) below(n int) int {
	hi, _ := bits.Mul64(r.bits(), uint64(n))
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
