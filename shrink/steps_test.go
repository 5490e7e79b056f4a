package shrink_test

import (
	"maps"
	"slices"
	"testing"
)

// do is a rule that never fails.
func do(f func()) rule { return func() bool { f(); return false } }

// ring loses its order when it grows while wrapped.
func ring(r *run) []rule {
	size, head, n := r.in(2, 8), 0, 0
	return []rule{
		do(func() {
			if !r.unless(n > 0) {
				head, n = (head+1)%size, n-1
			}
		}),
		func() bool {
			r.int()
			if n++; n > size {
				size *= 2
				return head != 0
			}
			return false
		},
	}
}

// probing forgets tombstones, and so loses keys that collided.
func probing(r *run) []rule {
	var slots [8]*int
	stored := map[int]bool{}
	find := func(k int) int {
		i := k & 7
		for slots[i] != nil && *slots[i] != k {
			i = (i + 1) & 7
		}
		return i
	}
	return []rule{
		func() bool { k := r.int(); return stored[k] && slots[find(k)] == nil },
		do(func() { k := r.int(); slots[find(k)] = nil; delete(stored, k) }),
		do(func() {
			if k, _ := r.int(), r.int(); !r.unless(len(stored) < 6) && slots[(find(k)+1)&7] == nil {
				slots[find(k)], stored[k] = &k, true
			}
		}),
	}
}

// account overflows at a balance that three deposits can reach.
func account(r *run) []rule {
	var balances [3]int
	return []rule{
		func() bool { return balances[r.in(0, 2)] > 250 },
		do(func() { balances[r.in(0, 2)] += r.in(1, 100) }),
		do(func() { balances[r.in(0, 2)] -= r.in(1, 20) }),
	}
}

// editor fails on removing an element that lies between two larger ones.
func editor(r *run) []rule {
	var xs []int
	return []rule{
		func() bool {
			if r.unless(len(xs) > 0) {
				return false
			}
			i := r.in(0, len(xs)-1)
			failed := 0 < i && i < len(xs)-1 && xs[i] < min(xs[i-1], xs[i+1])
			xs = slices.Delete(xs, i, i+1)
			return failed
		},
		do(func() { xs = slices.Insert(xs, r.in(0, len(xs)), r.int()) }),
	}
}

// files fails on reading a handle that was written and then closed twice, under any name.
func files(r *run) []rule {
	type file struct{ written, closed int }
	var handles pool
	var open []*file
	with := func(f func(*file) bool) rule {
		return func() bool { return !r.unless(len(handles) > 0) && f(open[r.Pick(handles, handleType)]) }
	}
	add := func(f *file) bool { r.produce(&handles); open = append(open, f); return false }
	return []rule{
		func() bool { return add(new(file)) },
		with(add),
		with(func(f *file) bool { f.written++; return false }),
		with(func(f *file) bool { f.closed += min(f.written, 1); return false }),
		with(func(f *file) bool { return f.closed > 1 }),
	}
}

// buffer fails when flushed with more than six bytes, which one write can hold.
func buffer(r *run) []rule {
	n := 0
	return []rule{
		func() bool { failed := n > 6; n = 0; return failed },
		do(func() { n++ }),
		do(func() { n += len(r.string()) }),
	}
}

// cache evicts the key that was read last.
func cache(r *run) []rule {
	size, read := r.in(2, 6), -1
	var keys []string
	return []rule{
		do(func() { read = slices.Index(keys, r.string()) }),
		func() bool {
			if k := r.string(); !slices.Contains(keys, k) {
				keys = append(keys, k)
			}
			if len(keys) <= size {
				return false
			}
			keys, read = keys[1:], read-1
			return read == -1
		},
	}
}

// stack fails on a pop from a depth of twelve.
func stack(r *run) []rule {
	depth := 0
	return []rule{
		func() bool { depth = max(0, depth-1); return depth == 11 },
		do(func() { depth++; r.int() }),
		do(func() {}),
	}
}

// batch fails on a scan of six keys, which one call can store.
func batch(r *run) []rule {
	keys := map[int]bool{}
	put := func() bool { keys[r.int()] = true; return false }
	return []rule{
		func() bool { return len(keys) > 5 },
		put,
		do(func() { list(r, sliceType, put) }),
	}
}

var machines = []struct {
	name    string
	steps   int
	machine machine
}{
	{"ring", 5, ring}, {"probing", 4, probing}, {"account", 4, account}, {"editor", 4, editor},
	{"files", 5, files}, {"buffer", 2, buffer}, {"cache", 4, cache}, {"stack", 13, stack},
	{"batch", 2, batch},
}

// The search is a heuristic, so it may miss now and then.
func TestTracesReachTheirFewestSteps(t *testing.T) {
	const seeds = 30
	misses := map[string]int{}
	for _, m := range machines {
		for seed := range uint64(seeds) {
			switch r, _ := m.machine.minimize(m.machine.invent(t, seed)); {
			case calls(r.tape) < m.steps:
				t.Fatalf("%s fails in %d steps, so %d is not its minimum", m.name, calls(r.tape), m.steps)
			case calls(r.tape) > m.steps:
				misses[m.name]++
			}
		}
	}
	if total := sum(slices.Collect(maps.Values(misses))); total > seeds*len(machines)/20 {
		t.Errorf("missed the minimum in more than 5%% of runs: %v of %d each", misses, seeds)
	}
}
