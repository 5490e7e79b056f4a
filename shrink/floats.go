package shrink

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/hegel/hegel/engine"
)

func float(bits int64) float64  { return math.Float64frombits(uint64(bits)) }
func floatBits(f float64) int64 { return int64(math.Float64bits(f)) }

// compareFloats puts few digits first, then small magnitudes, then positive numbers.
func compareFloats(a, b float64) int {
	magnitudeAndSign := func(f float64) uint64 { return math.Float64bits(f)<<1 | math.Float64bits(f)>>63 }
	return cmp.Or(cmp.Compare(digits(a), digits(b)), cmp.Compare(magnitudeAndSign(a), magnitudeAndSign(b)))
}

// digits is 0 for a whole number, the decimal places of a fraction, and more for what is not finite.
func digits(f float64) int {
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return math.MaxInt
	case f == math.Trunc(f):
		return 0
	}
	_, places, _ := strings.Cut(strconv.FormatFloat(f, 'f', -1, 64), ".")
	return len(places)
}

// lowerFloats lowers equal floats together, and then each alone.
func (s *shrinker) lowerFloats() {
	floats := func(t *tree) []int {
		return filter(t.simplifiable(), func(i int) bool { return t.tape[i].Kind == engine.Float })
	}
	s.eachGroup(func(t *tree) [][]int { return groupBy(floats(t), t.number) }, s.lowerFloat)
	s.eachGroup(func(t *tree) [][]int { return singly(floats(t)) }, s.lowerFloat)
}

func (s *shrinker) lowerFloat(t *tree, class []int) {
	lead := t.tape[class[0]]
	f := float(lead.Value)
	set := func(v float64) bool {
		ok := float(lead.Lo) <= v && v <= float(lead.Hi) &&
			s.try(t, t.setAll(class, constant(floatBits(v)))...)
		if ok {
			f = v
		}
		return ok
	}
	if set(float(simplestLeaf(lead))) || set(1) || set(-1) {
		return
	}
	set(math.Abs(f))
	if digits(f) == math.MaxInt && !set(math.Copysign(math.MaxFloat64, f)) {
		set(math.Inf(1))
		return
	}
	if digits(f) > 0 && !set(math.Trunc(f)) && !set(math.Trunc(f)+math.Copysign(1, f)) && !set(0.1) && !set(0.5) {
		for n := range min(digits(f), 16) {
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'e', n, 64), 64)
			if set(rounded) {
				break
			}
		}
	}
	sign := math.Copysign(1, f)
	if _, exponent := math.Frexp(f); exponent > 53 {
		bisect(0, uint64(exponent), func(e uint64) bool { return set(math.Ldexp(sign, int(e))) })
	}
	if whole, fraction := math.Modf(math.Abs(f)); whole <= 1<<53 {
		search(uint64(whole), func(d uint64) bool { return set(sign * (float64(d) + fraction)) }, 1, 2)
	}
}
