package shrink

import (
	"math"

	"github.com/hegel/hegel/engine"
)

// Arithmetic on Ints, Uints and Variants alike. It works in distances, which never overflow.

func simplest(c engine.Choice) int64 {
	if c.Kind == engine.Int {
		return min(max(0, c.Lo), c.Hi)
	}
	return c.Lo
}

// offset orders the values of one range.
func offset(c engine.Choice) uint64 { return uint64(c.Value - c.Lo) }

func isNegative(c engine.Choice) bool { return c.Kind == engine.Int && c.Value < 0 }

// distance is how far c is from its simplest value.
func distance(c engine.Choice) uint64 {
	if isNegative(c) {
		return uint64(simplest(c) - c.Value)
	}
	return uint64(c.Value - simplest(c))
}

// atDistance returns the value that is d from the simplest, on the side where c is.
func atDistance(c engine.Choice, d uint64) int64 {
	up := !isNegative(c)
	c.Value = simplest(c)
	return moved(c, d, up)
}

// moved returns c's value moved up or down, as far as its range allows.
func moved(c engine.Choice, by uint64, up bool) int64 {
	if up {
		return c.Value + int64(min(by, uint64(c.Hi-c.Value)))
	}
	return c.Value - int64(min(by, offset(c)))
}

// nth returns the nth simplest value of c's range, or near it.
func nth(c engine.Choice, n int) int64 {
	if c.Value = simplest(c); c.Value != c.Lo && c.Value != c.Hi {
		return moved(c, uint64(n+1)/2, n%2 == 1)
	}
	return moved(c, uint64(n), c.Value == c.Lo)
}

func inRange(c engine.Choice, v int64) bool { return uint64(v-c.Lo) <= uint64(c.Hi-c.Lo) }

func clampedSum(a, b engine.Choice) int64 {
	if isNegative(b) {
		return moved(a, -uint64(b.Value), false)
	}
	return moved(a, uint64(b.Value), true)
}

// wrappedSum overflows as a machine integer with a's range would.
func wrappedSum(a, b engine.Choice) int64 {
	mask := uint64(a.Hi - a.Lo)
	if mask < math.MaxUint8 || mask&(mask+1) != 0 {
		return clampedSum(a, b)
	}
	return a.Lo + int64((offset(a)+uint64(b.Value))&mask)
}

type valueType struct {
	kind  engine.Kind
	label uint32
}

// A number is a value of a type.
type number struct {
	valueType
	value int64
}

func (t *tree) typeOf(i int) valueType { return valueType{t.tape[i].Kind, t.tape[i].Label} }
func (t *tree) number(i int) number    { return number{t.typeOf(i), t.value(i)} }

// classes groups equal numbers of one type.
func (t *tree) classes() [][]int { return groupBy(t.numbers, t.number) }

// unsimple returns the numbers that could be simpler.
func (t *tree) unsimple() []int {
	return filter(t.numbers, func(i int) bool { return distance(t.tape[i]) > 0 })
}

// columns groups choices by the part they play, such as the second argument of one rule.
func (t *tree) columns(items []int) [][]int {
	role := make([]uint64, len(t.tape))
	for i, c := range t.tape {
		if c.Kind == engine.Call {
			role[i] = mix(1, uint64(c.Value))
		}
		for child, n := i+1, uint64(0); child < t.end[i]; child = t.end[child] {
			if role[child] = mix(role[i], n); c.Kind != engine.List {
				n++
			}
		}
	}
	return groupBy(items, func(i int) uint64 { return role[i] })
}
