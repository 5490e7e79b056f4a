package linear_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hegel/hegel/internal/linear"
)

// A call maps each of a few states to the next, or to one of these.
const (
	illegal = -1 // to a Planner, forbidden
	waits   = -2
	states  = 4
)

type call [states]int

// A table is a Spec and a Planner over *int, so that a misused state shows.
type table struct {
	calls        []call
	keyless      bool
	copies, keys int
}

func (t *table) Step(s *int, op int) (*int, bool) {
	t.copies++
	next := t.calls[op][*s]
	return &next, next >= 0
}

func (t *table) Key(buf []byte, s *int) ([]byte, bool) {
	t.keys++
	return append(buf, byte(*s)), !t.keyless
}

func (t *table) Try(s *int, op int) (*int, linear.Outcome) {
	next, _ := t.Step(s, op)
	return next, map[int]linear.Outcome{illegal: linear.Forbidden, waits: linear.Waits}[*next]
}

type mutating struct{ *table }

func (m mutating) StepInPlace(s *int, op int) (*int, bool) {
	*s = m.calls[op][*s]
	return s, *s >= 0
}

func randomTable(r *rand.Rand, n int, faults ...int) *table {
	t := &table{calls: make([]call, n), keyless: r.IntN(5) == 0}
	for op := range t.calls {
		for s := range states {
			if t.calls[op][s] = r.IntN(states); r.IntN(5) == 0 {
				t.calls[op][s] = faults[r.IntN(len(faults))]
			}
		}
	}
	return t
}

func randomOps(r *rand.Rand) []linear.Op {
	ops := make([]linear.Op, r.IntN(7))
	var clock [3]int64
	for i := range ops {
		w := r.IntN(len(clock))
		start := clock[w] + r.Int64N(3)
		clock[w] = start + r.Int64N(4)
		ops[i] = linear.Op{Worker: 100 * w, Start: start, End: clock[w]}
	}
	return ops
}

// enabled lists, straight from the definition, the ops that may follow done.
func enabled(ops []linear.Op, done []int) (next []int) {
	for b := range ops {
		free := !slices.Contains(done, b)
		for a := range ops {
			if !slices.Contains(done, a) && (ops[a].End < ops[b].Start || ops[a].Worker == ops[b].Worker && a < b) {
				free = false
			}
		}
		if free {
			next = append(next, b)
		}
	}
	return next
}

// explore visits every legal beginning of every order.
func explore(ops []linear.Op, t *table, done []int, state int, visit func(done []int, state int)) {
	visit(done, state)
	for _, op := range enabled(ops, done) {
		if next := t.calls[op][state]; next >= 0 {
			explore(ops, t, append(done, op), next, visit)
		}
	}
}

// checkEvidence compares r with brute force, and returns the true end states.
func checkEvidence(t *testing.T, ops []linear.Op, tab *table, starts []int, r linear.Result[*int]) (ends []int) {
	t.Helper()
	longest, found := 0, false
	for _, start := range starts {
		explore(ops, tab, nil, start, func(done []int, state int) {
			longest = max(longest, len(done))
			found = found || slices.Equal(done, r.Order) && state == *r.Last
			if len(done) == len(ops) {
				ends = append(ends, state)
			}
		})
	}
	if !found || len(r.Order) != longest || (r.Verdict == linear.Legal) != (len(ends) > 0) ||
		!slices.Equal(slices.Sorted(slices.Values(r.Next)), enabled(ops, r.Order)) {
		t.Fatalf("%v with %v from %v: got %+v", ops, tab.calls, starts, r)
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

func TestSearchesAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 10_000 {
		ops := randomOps(r)
		tab := randomTable(r, len(ops), illegal)
		var spec linear.Spec[*int] = tab
		if i%2 == 0 {
			spec = mutating{tab}
		}
		starts := []int{r.IntN(states), r.IntN(states)}
		a, b := starts[0], starts[1]

		all := linear.All(ops, []*int{&a, &b}, spec, linear.Limits{})
		var got []int
		for _, end := range all.Ends {
			got = append(got, *end)
		}
		if slices.Sort(got); tab.keyless {
			got = slices.Compact(got)
		}
		if want := checkEvidence(t, ops, tab, starts, all); !slices.Equal(got, want) {
			t.Fatalf("%v with %v: ends %v, want %v", ops, tab.calls, got, want)
		}
		checkEvidence(t, ops, tab, starts[:1], linear.First(ops, &a, spec, linear.Limits{States: i % 3}))
		if a != starts[0] || b != starts[1] {
			t.Fatal("a start was changed")
		}
	}
}

func TestOffenderAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	safePlans := 0
	for range 10_000 {
		ops, workers := make([]linear.Op, r.IntN(7)), []int{}
		for i := range ops {
			ops[i].Worker = r.IntN(3)
			workers = append(workers, ops[i].Worker)
		}
		tab := randomTable(r, len(ops), illegal, waits, waits, waits)
		starts := []*int{new(r.IntN(states)), new(r.IntN(states))}[:1+r.IntN(2)]
		var offenders []int
		for _, start := range starts {
			explore(ops, tab, nil, *start, func(done []int, state int) {
				next := enabled(ops, done)
				stuck := !slices.ContainsFunc(next, func(op int) bool { return tab.calls[op][state] != waits })
				for _, op := range next {
					if stuck || tab.calls[op][state] == illegal {
						offenders = append(offenders, op)
					}
				}
			})
		}
		op, safe := linear.Offender(workers, starts, tab, 0)
		if safe != (len(offenders) == 0) || !safe && !slices.Contains(offenders, op) {
			t.Fatalf("%v with %v: got %d, %v; offenders are %v", workers, tab.calls, op, safe, offenders)
		}
		if safe {
			safePlans++
		}
	}
	if safePlans < 1000 || safePlans > 9000 {
		t.Errorf("%d safe plans make a lopsided test", safePlans)
	}
}

func TestSequentialHistoriesAreCheap(t *testing.T) {
	ops := make([]linear.Op, 5000)
	for i := range ops {
		ops[i] = linear.Op{Worker: i % 256, Start: int64(i), End: int64(i)}
	}
	tab := &table{calls: make([]call, len(ops))}
	if r := linear.All(ops, []*int{new(0)}, mutating{tab}, linear.Limits{}); r.Verdict != linear.Legal || tab.copies != 1 || tab.keys != 0 {
		t.Errorf("All: %v after %d copies and %d keys", r.Verdict, tab.copies, tab.keys)
	}
	tab.copies = 0
	if r := linear.First(ops, new(0), tab, linear.Limits{}); r.Verdict != linear.Legal || tab.copies != len(ops) || tab.keys != 0 {
		t.Errorf("First: %v after %d steps and %d keys", r.Verdict, tab.copies, tab.keys)
	}
}

func TestLimits(t *testing.T) {
	const limit = 2000
	ops, workers := make([]linear.Op, 257), make([]int, 257)
	for i := range 256 {
		ops[i].Worker, workers[i] = i, i
	}
	tab := &table{calls: make([]call, len(ops))}
	start := []*int{new(0)}
	within := func(name string, gaveUp bool) {
		t.Helper()
		if !gaveUp || tab.copies > limit {
			t.Errorf("%s: gave up: %v, after %d steps", name, gaveUp, tab.copies)
		}
		tab.copies = 0
	}
	op, safe := linear.Offender(workers, start, tab, limit)
	within("Offender", !safe && op == 256)
	within("All by steps", linear.All(ops, start, tab, linear.Limits{Steps: limit}).Verdict == linear.Unknown)
	within("All by states", linear.All(ops, start, tab, linear.Limits{States: 100}).Verdict == linear.Unknown)
	tab.calls[256][0] = illegal
	within("First", linear.First(ops, start[0], tab, linear.Limits{Steps: limit}).Verdict == linear.Unknown)
}
