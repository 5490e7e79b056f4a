package engine

import "math"

var floatConstants = [...]float64{
	0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1),
	0, math.Copysign(0, -1), math.NaN(), 1, -1, 0.5, 0.1, 1.0 / 3, 1 << 24, 1 << 53, 1 << 63, -(1 << 63),
	math.MaxFloat64, -math.MaxFloat64, math.MaxFloat32, math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat32,
}

func (s *Source) inventFloat(lo, hi float64, label uint32) float64 {
	h := s.memory.of(label)
	_, m := s.argument()
	r, seen := s.bits(), h.all
	earlier := func() float64 { return floatOf(seen[s.earlier(len(seen))]) }
	unit := [8]float64{1, 1, 1, 0.5, 0.1, 0.1, -1, -0.25}[s.fancy>>16&7]
	sign := float64(r>>6&1)*2 - 1
	var v float64
	c := m.numbers[r&63]
	switch w := c.way; {
	case w <= behind:
		v = unit * float64(c.step(r))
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
	h.all = append(h.all, floatBits(v))
	return v
}
