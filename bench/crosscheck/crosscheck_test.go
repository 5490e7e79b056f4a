package crosscheck

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/hegel/hegel/internal/linear"
)

// An object is a sequential data type whose state is a string.
type object func(state string, in input) (next, output string)

type input struct {
	kind  int // 0 adds or writes, 1 reads, 2 removes or swaps
	value string
}

func register(state string, in input) (string, string) {
	switch in.kind {
	case 0:
		return in.value, ""
	case 1:
		return state, state
	}
	return in.value, state
}

func queue(state string, in input) (string, string) {
	switch {
	case in.kind == 0:
		return state + in.value, ""
	case state == "":
		return "", ""
	case in.kind == 1:
		return state, state[:1]
	}
	return state[1:], state[:1]
}

func set(state string, in input) (string, string) {
	without, found := strings.ReplaceAll(state, in.value, ""), ""
	if without != state {
		found = in.value
	}
	switch in.kind {
	case 0:
		return string(slices.Sorted(slices.Values([]byte(without + in.value)))), found
	case 1:
		return state, found
	}
	return without, found
}

type call struct {
	linear.Op
	in  input
	out string
}

// randomHistory returns rounds of calls that are legal, until it corrupts some.
// The clock is coarse, so that calls of different workers often tie.
func randomHistory(r *rand.Rand, apply object) [][]call {
	values := []string{"a", "b", "c", ""}
	rounds := make([][]call, 1+r.IntN(3))
	state, now := "", int64(0)
	for i := range rounds {
		type effect struct {
			call int
			at   int64
		}
		var calls []call
		var effects []effect
		began := now
		for worker := range 1 + r.IntN(4) {
			clock := began
			for range r.IntN(4) {
				// Porcupine knows no program order, so one worker's calls never tie.
				start := clock + 1 + r.Int64N(2)
				at := start + r.Int64N(3)
				clock = at + r.Int64N(3)
				now = max(now, clock)
				effects = append(effects, effect{len(calls), at})
				calls = append(calls, call{Op: linear.Op{Worker: worker, Start: start, End: clock}, in: input{r.IntN(3), values[r.IntN(3)]}})
			}
		}
		r.Shuffle(len(effects), func(a, b int) { effects[a], effects[b] = effects[b], effects[a] })
		slices.SortStableFunc(effects, func(a, b effect) int { return cmp.Compare(a.at, b.at) })
		for _, e := range effects {
			state, calls[e.call].out = apply(state, calls[e.call].in)
		}
		if len(calls) > 0 && r.IntN(2) == 0 {
			calls[r.IntN(len(calls))].out = values[r.IntN(len(values))]
		}
		rounds[i] = calls
	}
	return rounds
}

type spec struct {
	apply object
	calls []call
}

func (s spec) Step(state string, op int) (string, bool) {
	next, out := s.apply(state, s.calls[op].in)
	return next, out == s.calls[op].out
}

func (s spec) StepInPlace(state string, op int) (string, bool) { return s.Step(state, op) }

func (spec) Key(buf []byte, state string) ([]byte, bool) { return append(buf, state...), true }

func (s spec) ops() []linear.Op {
	ops := make([]linear.Op, len(s.calls))
	for i, c := range s.calls {
		ops[i] = c.Op
	}
	return ops
}

// judge returns porcupine's verdict, and fails the test unless hegel shares it.
func judge(t *testing.T, apply object, rounds [][]call) (legal bool) {
	t.Helper()
	whole := spec{apply, slices.Concat(rounds...)}
	history := make([]porcupine.Operation, len(whole.calls))
	for i, c := range whole.calls {
		history[i] = porcupine.Operation{ClientId: c.Worker, Input: i, Call: c.Start, Return: c.End}
	}
	legal = porcupine.CheckOperations(porcupine.Model{
		Init: func() any { return "" },
		Step: func(state, op, _ any) (bool, any) {
			next, ok := whole.Step(state.(string), op.(int))
			return ok, next
		},
	}, history)

	all := linear.Result[string]{Ends: []string{""}}
	for _, calls := range rounds {
		round := spec{apply, calls}
		if all = linear.All(round.ops(), all.Ends, round, linear.Limits{}); all.Verdict != linear.Legal {
			break
		}
	}
	first := linear.First(whole.ops(), "", whole, linear.Limits{})
	want := linear.Illegal
	if legal {
		want = linear.Legal
	}
	if all.Verdict != want || first.Verdict != want {
		t.Fatalf("porcupine: %v, All: %v, First: %v, for %+v", want, all.Verdict, first.Verdict, rounds)
	}
	return legal
}

func TestRandomHistories(t *testing.T) {
	const each = 40_000
	for name, apply := range map[string]object{"register": register, "queue": queue, "set": set} {
		t.Run(name, func(t *testing.T) {
			r, legal := rand.New(rand.NewPCG(1, 2)), 0
			for range each {
				if judge(t, apply, randomHistory(r, apply)) {
					legal++
				}
			}
			if t.Logf("%d of %d are legal", legal, each); legal < each/4 || legal > each*3/4 {
				t.Error("too lopsided to test both verdicts")
			}
		})
	}
}

// Putting the read first explains it and keeps each worker's order, so the
// history is sequentially consistent. Only real time can rule that out.
func TestStaleRead(t *testing.T) {
	write := call{Op: linear.Op{Worker: 0, Start: 1, End: 2}, in: input{0, "a"}}
	readAt := func(start int64) [][]call {
		return [][]call{{write, {Op: linear.Op{Worker: 1, Start: start, End: 4}, in: input{kind: 1}}}}
	}
	if judge(t, register, readAt(3)) {
		t.Error("a read that began after the write returned may not miss it")
	}
	if !judge(t, register, readAt(2)) {
		t.Error("a read that began as the write returned may miss it")
	}
}
