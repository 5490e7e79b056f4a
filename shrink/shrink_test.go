package shrink_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/shrink"
)

func TestParallelAttemptsGiveTheSameResult(t *testing.T) {
	all := []machine{ring, editor, files, cache}
	for _, p := range properties[:4] {
		all = append(all, p.machine)
	}
	for i, m := range all {
		for seed := range uint64(5) {
			failing, opts := m.invent(t, seed), m.options()
			want := shrink.Minimize(failing, m.test, opts)
			for _, opts.Parallel = range []int{2, 7} {
				if got := shrink.Minimize(failing, m.test, opts); !slices.Equal(got, want) {
					t.Errorf("machine %d, seed %d: %d at once gave %v, one at a time %v", i, seed, opts.Parallel, got, want)
				}
			}
		}
	}
}

func TestStopEndsTheAttempts(t *testing.T) {
	m := machine(probing)
	for limit := range 40 {
		attempts, opts := 0, m.options()
		opts.Stop = func() bool { return attempts == limit }
		got := shrink.Minimize(m.invent(t, 1), func(candidate engine.Tape) engine.Tape {
			attempts++
			return m.test(candidate)
		}, opts)
		if attempts != limit || m.test(got) == nil {
			t.Errorf("told to stop after %d attempts, made %d and returned %v", limit, attempts, got)
		}
	}
}

func TestNoCandidateIsTriedTwice(t *testing.T) {
	for _, m := range machines {
		tried := map[string]bool{}
		shrink.Minimize(m.machine.invent(t, 1), func(candidate engine.Tape) engine.Tape {
			key := fmt.Sprint(candidate)
			if tried[key] {
				t.Errorf("%s: tried %s again", m.name, key)
			}
			tried[key] = true
			return m.machine.test(candidate)
		}, m.machine.options())
	}
}

func TestALongerResultIsIgnored(t *testing.T) {
	m := machine(ring)
	failing := m.invent(t, 1)
	given := slices.Clone(failing)
	longer := append(slices.Clone(failing), engine.Choice{Kind: engine.Call, Label: 99})
	got := shrink.Minimize(failing, func(engine.Tape) engine.Tape { return longer }, m.options())
	if !slices.Equal(got, given) {
		t.Errorf("shrank to %v, want the tape as given, %v", got, given)
	}
}

// randomForest has any shape, even one that no replay would make.
func randomForest(random *rand.Rand) engine.Tape {
	tape := engine.Tape{{Kind: engine.Setup}}
	for range random.IntN(40) {
		last := tape[len(tape)-1]
		c := engine.Choice{Depth: uint16(random.IntN(int(last.Depth) + 1)), Label: random.Uint32N(2)}
		if last.Kind >= engine.Variant && last.Kind != engine.Pick && random.IntN(4) > 0 {
			c.Depth = last.Depth + 1
		}
		root := len(tape) - 1
		for tape[root].Depth > 0 {
			root--
		}
		switch {
		case c.Depth == 0 && random.IntN(3) == 0:
			c.Kind = engine.Round
		case c.Depth == 0 || c.Depth == 1 && tape[root].Kind == engine.Round:
			c.Kind, c.Value, c.Label, c.Worker = engine.Call, random.Int64N(3), uint32(len(tape)), uint8(c.Depth)*uint8(random.IntN(4))
		default:
			c.Kind, c.Hi = engine.Kind(random.IntN(int(engine.Setup))), random.Int64()>>random.IntN(64)
			c.Value = random.Int64N(max(1, c.Hi)) >> random.IntN(64)
		}
		tape = append(tape, c)
	}
	return tape
}

// Whatever a test accepts, and however a replay reshapes the tape, candidates are well-formed.
func TestCandidatesAreForests(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		failing, odds := randomForest(random), 2<<random.IntN(7)
		got := shrink.Minimize(failing, func(candidate engine.Tape) engine.Tape {
			serials := map[uint32]bool{0: true}
			for i, c := range candidate {
				if (i == 0) != (c.Kind == engine.Setup) || i > 0 && c.Depth > candidate[i-1].Depth+1 ||
					c.Kind == engine.Call && (serials[c.Label] || c.Value < 0 || c.Value >= 3) {
					t.Fatalf("seed %d: choice %d is out of place in %v", seed, i, candidate)
				}
				if c.Kind == engine.Call {
					serials[c.Label] = true
				}
			}
			switch {
			case random.IntN(odds) > 0:
				return nil
			case random.IntN(2) == 0:
				return randomForest(random)
			}
			return candidate
		}, shrink.Options{Rules: 3, Flaky: seed%4 == 0})
		if calls(got) > calls(failing) {
			t.Errorf("seed %d: %d calls grew to %d", seed, calls(failing), calls(got))
		}
	}
}

// longCase has n numbers, as the arguments of n calls or the elements of one list.
func longCase(n int, asCalls bool) engine.Tape {
	tape, depth := engine.Tape{{Kind: engine.Setup}}, uint16(1)
	if !asCalls {
		depth++
		tape = append(tape, engine.Choice{Kind: engine.Call, Label: 1}, engine.Choice{Kind: engine.List, Depth: 1, Hi: engine.MaxLen})
	}
	for i := range n {
		if asCalls {
			tape = append(tape, engine.Choice{Kind: engine.Call, Label: uint32(i + 1)})
		}
		tape = append(tape, engine.Choice{Kind: engine.Int, Depth: depth, Value: int64(i + 1), Lo: -1 << 40, Hi: 1 << 40})
	}
	return tape
}

// longFailures each need some of the n numbers of a long case, and say how many.
var longFailures = map[string]func(n int) (needed int, fails func([]int) bool){
	"three needles": func(n int) (int, func([]int) bool) {
		return 3, func(xs []int) bool {
			return slices.Contains(xs, n/7) && slices.Contains(xs, n/2) && slices.Contains(xs, n-1)
		}
	},
	"any third": func(n int) (int, func([]int) bool) {
		return n / 3, func(xs []int) bool { return len(xs) >= n/3 }
	},
	"all, ascending": func(n int) (int, func([]int) bool) {
		return n, func(xs []int) bool { return len(xs) == n && slices.IsSorted(xs) && distinct(xs) == n }
	},
}

// shrinkLong returns how many numbers are left, and how many choices were replayed.
func shrinkLong(failing engine.Tape, fails func([]int) bool) (left, work int) {
	return count(shrink.Minimize(failing, func(candidate engine.Tape) engine.Tape {
		work += len(candidate)
		var xs []int
		for _, c := range candidate {
			if c.Kind == engine.Int {
				xs = append(xs, int(c.Value))
			}
		}
		if !fails(xs) {
			return nil
		}
		return candidate
	}, shrink.Options{Rules: 1}), engine.Int), work
}

func TestLongCasesTakeNearLinearWork(t *testing.T) {
	const n = 20_000
	for name, asCalls := range map[string]bool{"three needles": true, "any third": false, "all, ascending": true} {
		needed, fails := longFailures[name](n)
		failing := longCase(n, asCalls)
		if left, work := shrinkLong(failing, fails); left != needed || work/len(failing) > n/10 {
			t.Errorf("%s: %d numbers left, want %d; replayed %d times the tape", name, left, needed, work/len(failing))
		}
	}
}

func BenchmarkLongCases(b *testing.B) {
	for name, failure := range longFailures {
		for _, asCalls := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/calls=%t", name, asCalls), func(b *testing.B) {
				_, fails := failure(100_000)
				failing := longCase(100_000, asCalls)
				for b.Loop() {
					_, work := shrinkLong(failing, fails)
					b.ReportMetric(float64(work/len(failing)), "replays")
				}
			})
		}
	}
}
