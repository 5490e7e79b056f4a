package deep_test

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"
)

func fingerprint(v any) string {
	out, _ := copier.Fingerprint(nil, reflect.ValueOf(v))
	return string(out)
}

func TestFingerprintsDiffer(t *testing.T) {
	type cell struct{ a, b int }
	n, m, array, c := new(int), map[int]int{}, make([]int, 4), &cell{}
	loop := &link{}
	loop.next = loop
	values := []any{
		nil, 0, uint(0), (*int)(nil), n, []int(nil), []int{}, []int{0}, map[int]int(nil), m,
		[2]string{"a", ""}, [2]string{"", "a"}, []any{nil}, []any{(*int)(nil)},
		map[int]int{1: 2}, map[int]int{2: 1}, map[int][]int{1: {1}}, map[int][]int{1: {2}},
		[2]*int{n, n}, [2]*int{n, new(int)}, [2]map[int]int{m, m}, [2]map[int]int{m, {}},
		[2]any{c, &c.a}, [2]any{c, &c.b}, [2]any{c, n},
		[2][]int{array[:2], array[2:]}, [2][]int{array[:2:2], array[2:]}, [2][]int{array[:2], array[1:3]},
		loop, &link{next: loop},
	}
	seen := map[string]int{}
	for i, v := range values {
		if j, ok := seen[fingerprint(v)]; ok {
			t.Errorf("values %d and %d have one fingerprint", j, i)
		}
		seen[fingerprint(v)] = i
	}
}

func TestFingerprintIgnoresCapacity(t *testing.T) {
	check(t, fingerprint([]int{1}) == fingerprint([]int{1, 2}[:1]), "spare elements do not show")
	check(t, fingerprint([]any{[]int{}, new(1)}) == fingerprint([]any{make([]int, 0, 4), new(1)}), "nor when empty")
}

func TestFingerprintOfOpaqueValueIsInexact(t *testing.T) {
	_, exact := copier.Fingerprint(nil, reflect.ValueOf([]func(){nil}))
	check(t, exact, "a nil func is exact")
	_, exact = copier.Fingerprint(nil, reflect.ValueOf([]any{t.Fail}))
	check(t, !exact, "a func is not")
}

type vertex struct {
	id     int
	next   *vertex
	number *int
	window []vertex
	set    map[*vertex]int8
	names  map[string]*vertex
	boxed  any
}

func tangle(r *rand.Rand) *vertex {
	all := make([]vertex, 1+r.IntN(30))
	pick := func() *vertex { return &all[r.IntN(len(all))] }
	for i := range all {
		v := &all[i]
		v.id = i
		for range r.IntN(4) {
			switch low := r.IntN(len(all)); r.IntN(6) {
			case 0:
				v.next = pick()
			case 1:
				v.number = &pick().id
			case 2:
				high := low + r.IntN(len(all)-low+1)
				v.window = all[low:high:min(high+r.IntN(3), len(all))]
			case 3:
				v.set = map[*vertex]int8{pick(): 1, pick(): 1, pick(): 2}
			case 4:
				v.names = map[string]*vertex{"a": pick(), "b": pick(), "c": nil}
			case 5:
				v.boxed = *pick()
			}
		}
	}
	return pick()
}

func TestCloneOfRandomGraphIsAlikeAndIndependent(t *testing.T) {
	for seed := range uint64(1000) {
		original := tangle(rand.New(rand.NewPCG(seed, 0)))
		want := fingerprint(original)
		first := clone(original)
		second := clone(first)
		scribble(first, map[*vertex]bool{})
		if seed%100 == 0 {
			runtime.GC()
		}
		if fingerprint(original) != want || fingerprint(second) != want || fingerprint(first) == want {
			t.Fatalf("seed %d: a clone differs from its original, or shares memory with it", seed)
		}
	}
}

// scribble changes everything that v reaches.
func scribble(v *vertex, seen map[*vertex]bool) {
	if v == nil || seen[v] {
		return
	}
	seen[v], v.id = true, -1
	if v.number != nil {
		*v.number = -1
	}
	scribble(v.next, seen)
	for i := range cap(v.window) {
		scribble(&v.window[:i+1][i], seen)
	}
	for w := range v.set {
		scribble(w, seen)
	}
	for _, w := range v.names {
		scribble(w, seen)
	}
	clear(v.set)
	clear(v.names)
	if w, ok := v.boxed.(vertex); ok {
		scribble(&w, seen)
	}
}
