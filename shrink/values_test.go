package shrink_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func (r *run) ints() []int     { return list(r, sliceType, r.int) }
func (r *run) nested() [][]int { return list(r, nestedType, r.ints) }
func (r *run) float() float64  { return r.Float(math.Inf(-1), math.Inf(1), intType) }

// about is a property of one value.
func about[T any](draw func(*run) T, fails func(T) bool) machine {
	return property(func(r *run) bool {
		v := draw(r)
		r.show(v)
		return fails(v)
	})
}

func distinct(xs []int) int { return len(slices.Compact(slices.Sorted(slices.Values(xs)))) }

func difference(lo, hi int) machine {
	return about(func(r *run) [2]int { return [2]int{r.in(1, math.MaxInt), r.in(1, math.MaxInt)} }, func(p [2]int) bool {
		d := max(p[0], p[1]) - min(p[0], p[1])
		return p[0] >= 10 && lo <= d && d <= hi
	})
}

type expr struct {
	text                 string
	value                int
	literalZero, divZero bool // some divisor is one
}

func (r *run) expr() expr {
	op := r.OpenVariant(3, exprType)
	defer r.Close()
	if op == 0 {
		v := r.int()
		return expr{text: fmt.Sprint(v), value: v}
	}
	a, b := r.expr(), r.expr()
	e := expr{"(" + a.text + " +/"[op:op+1] + b.text + ")", a.value + b.value, a.literalZero || b.literalZero, a.divZero || b.divZero}
	if op == 2 && b.value == 0 {
		e.literalZero, e.divZero = e.literalZero || b.text == "0", true
	} else if op == 2 {
		e.value = a.value / b.value
	}
	return e
}

func (e expr) String() string { return e.text }

var properties = []struct {
	name, want string
	machine    machine
}{
	{"reverse", "[0 1]", about((*run).ints, func(xs []int) bool {
		reversed := slices.Clone(xs)
		slices.Reverse(reversed)
		return !slices.Equal(xs, reversed)
	})},
	{"bound5", "[[] [] [] [-1] [-32768]]", about(func(r *run) (lists [5][]int) {
		for i := range lists {
			lists[i] = list(r, sliceType, func() int { return r.in(math.MinInt16, math.MaxInt16) })
		}
		return lists
	}, func(lists [5][]int) bool {
		total := 0
		for _, xs := range lists {
			if total += sum(xs); int16(sum(xs)) >= 256 {
				return false
			}
		}
		return int16(total) >= 1280
	})},
	{"union", "[[0 1 -1 2 -2]]", about((*run).nested, func(xs [][]int) bool { return distinct(slices.Concat(xs...)) >= 5 })},
	{"calculator", "(0/(0+0))", about((*run).expr, func(e expr) bool { return e.divZero && !e.literalZero })},
	{"length list", "[900]", about(func(r *run) []int {
		n := r.in(1, 100)
		return sized(r, n, n, sliceType, func() int { return r.in(0, 1000) })
	}, func(xs []int) bool { return slices.Max(xs) >= 900 })},
	{"no difference", "[10 10]", difference(0, 0)},
	{"small difference", "[10 6]", difference(1, 4)},
	{"difference of one", "[10 9]", difference(1, 1)},
	{"coupling", "[1 0]", about(func(r *run) []int {
		return list(r, sliceType, func() int { return r.in(0, 10) })
	}, func(xs []int) (coupled bool) {
		if len(xs) == 0 || slices.Max(xs) >= len(xs) {
			return false
		}
		for i, j := range xs {
			coupled = coupled || i != j && xs[j] == i
		}
		return coupled
	})},
	{"deletion", "[0 0] 0", property(func(r *run) bool {
		xs := sized(r, 1, 100, sliceType, r.int)
		i := r.in(0, len(xs)-1)
		r.show(xs, i)
		return slices.Contains(xs[slices.Index(xs, xs[i])+1:], xs[i])
	})},
	{"distinct", "[0 1 -1]", about((*run).ints, func(xs []int) bool { return distinct(xs) >= 3 })},
	{"nested lists", "[[0 0 0 0 0 0 0 0 0 0 0]]", about((*run).nested, func(xs [][]int) bool { return len(slices.Concat(xs...)) > 10 })},

	{"counted loop", "[700]", about(func(r *run) (xs []int) {
		for range r.Int(0, 20, lenType) {
			xs = append(xs, r.in(0, 1000))
		}
		return xs
	}, func(xs []int) bool { return len(xs) > 0 && xs[len(xs)-1] >= 700 })},
	{"sum", "[500 1000]", about(func(r *run) []int {
		return list(r, sliceType, func() int { return r.in(0, 1000) })
	}, func(xs []int) bool { return sum(xs) >= 1500 })},
	{"negative", "-1001", about((*run).int, func(v int) bool { return v < -1000 })},
	{"multiple", "1000", about((*run).int, func(v int) bool { return v != 0 && v%1000 == 0 })},
	{"bit", "4096", about((*run).int, func(v int) bool { return v > 0 && v&4096 != 0 })},
	{"remainder", "5", about((*run).int, func(v int) bool { return v%7 == 5 })},
	{"odd", "1001", about((*run).int, func(v int) bool { return v > 1000 && v%2 == 1 })},
	{"aligned", "5008", about((*run).int, func(v int) bool { return v > 5000 && v%8 == 0 })},
	{"unsigned", "9223372036854775813", about(func(r *run) uint64 { return r.Uint(3, math.MaxUint64, intType) },
		func(v uint64) bool { return v >= 1<<63+5 })},
	{"equal strings", "[aaa aaa]", about(func(r *run) [2]string { return [2]string{r.string(), r.string()} },
		func(p [2]string) bool { return len(p[0]) > 2 && p[0] == p[1] })},
	{"substring", "ba", about((*run).string, func(s string) bool { return strings.Contains(s, "ba") })},
	{"large float", "1001", about((*run).float, func(f float64) bool { return f > 1000.5 })},
	{"fraction", "0.1", about((*run).float, func(f float64) bool { return math.Abs(f-math.Trunc(f)) > 0 })},
	{"NaN", "NaN", about((*run).float, math.IsNaN)},
	{"infinity", "+Inf", about((*run).float, func(f float64) bool { return math.IsInf(f, 0) })},
}

func sum(xs []int) (total int) {
	for _, x := range xs {
		total += x
	}
	return total
}

func TestValuesReachTheirMinimum(t *testing.T) {
	for _, p := range properties {
		t.Run(p.name, func(t *testing.T) {
			for seed := range uint64(30) {
				failing := p.machine.invent(t, seed)
				if r, _ := p.machine.minimize(failing); r.log[0] != p.want {
					t.Errorf("%s shrank to %s, want %s", p.machine.replay(failing).log[0], r.log[0], p.want)
				}
			}
		})
	}
}
