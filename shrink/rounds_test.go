package shrink_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/shrink"
)

// The rules of a concurrent case. After two opens, a read races with a write of the same key.
const (
	idle = iota
	open
	read
	write
	concurrentRules
)

// decision is a kind of leaf that the shrinker does not know.
const decision engine.Kind = 200

func races(tape engine.Tape) bool {
	opens := 0
	for step := 0; step < len(tape); step = tape.End(step) {
		span, before := tape[step:tape.End(step)], opens
		for i, a := range span {
			if a.Kind == engine.Call && a.Value == open {
				opens++
			}
			for j, b := range span {
				if before >= 2 && a.Kind == engine.Call && b.Kind == engine.Call && a.Worker != b.Worker &&
					a.Value == read && b.Value == write && span[i+1].Value == span[j+1].Value {
					return true
				}
			}
		}
	}
	return false
}

func racingCase(random *rand.Rand) engine.Tape {
	tape := engine.Tape{{Kind: engine.Setup}}
	for !races(tape) {
		tape = append(tape, engine.Choice{Kind: engine.Round})
		for worker := range uint8(4) {
			for range random.IntN(6) {
				tape = append(tape,
					engine.Choice{Kind: engine.Call, Depth: 1, Value: random.Int64N(concurrentRules), Worker: worker, Label: uint32(len(tape))},
					engine.Choice{Kind: engine.Int, Depth: 2, Value: random.Int64N(50), Hi: 50})
			}
		}
	}
	return tape
}

// raceTest normalises as a replay does: it drops empty rounds, and gives each call one argument.
func raceTest(candidate engine.Tape) (tape engine.Tape) {
	for i, c := range candidate {
		if c.Kind == engine.Call {
			tape = append(tape, c, engine.Choice{Kind: engine.Int, Depth: c.Depth + 1, Hi: 50})
			if candidate.End(i) > i+1 {
				tape[len(tape)-1].Value = candidate[i+1].Value
			}
		} else if c.Kind == engine.Setup || c.Kind == engine.Round && candidate.End(i) > i+1 {
			tape = append(tape, c)
		}
	}
	if !races(tape) {
		return nil
	}
	return tape
}

func TestOnlyRacingCallsStayConcurrent(t *testing.T) {
	for _, flaky := range []bool{false, true} {
		for seed := range uint64(50) {
			random := rand.New(rand.NewPCG(seed, 0))
			got := shrink.Minimize(racingCase(random), raceTest, shrink.Options{Rules: concurrentRules, Flaky: flaky})
			var depths, workers []int
			for _, c := range got {
				if c.Kind == engine.Call {
					depths, workers = append(depths, int(c.Depth)), append(workers, int(c.Worker))
				} else if c.Value != 0 {
					t.Errorf("flaky %t, seed %d: key %d is not the simplest", flaky, seed, c.Value)
				}
			}
			if !slices.Equal(depths, []int{0, 0, 1, 1}) || sum(workers) != 1 {
				t.Errorf("flaky %t, seed %d: calls at depths %v by workers %v, want two alone and two by workers 0 and 1", flaky, seed, depths, workers)
			}
		}
	}
}

func TestFlakyDeletionsGetASecondChance(t *testing.T) {
	for seed := range uint64(20) {
		var missed []engine.Tape
		missesFirstTime := func(candidate engine.Tape) engine.Tape {
			if !slices.ContainsFunc(missed, func(old engine.Tape) bool { return slices.Equal(old, candidate) }) {
				missed = append(missed, candidate)
				if len(missed)%3 == 0 {
					return nil
				}
			}
			return raceTest(candidate)
		}
		failing := racingCase(rand.New(rand.NewPCG(seed, 0)))
		if got := shrink.Minimize(failing, missesFirstTime, shrink.Options{Rules: concurrentRules, Flaky: true}); calls(got) != 4 {
			t.Errorf("seed %d: shrank to %d calls, want 4", seed, calls(got))
		}
	}
}

func TestUnknownLeavesAreCutButNotChanged(t *testing.T) {
	failing := engine.Tape{
		{Kind: engine.Setup},
		{Kind: engine.Round},
		{Kind: engine.Call, Depth: 1, Label: 1},
		{Kind: engine.Call, Depth: 1, Label: 2, Worker: 1},
		{Kind: engine.List, Depth: 1, Hi: engine.MaxLen},
	}
	for _, v := range []int64{4, 9, 8, 7, 5} {
		failing = append(failing, engine.Choice{Kind: decision, Depth: 2, Value: v, Hi: 9})
	}
	got := shrink.Minimize(failing, func(candidate engine.Tape) engine.Tape {
		has := func(v int64) bool {
			return slices.ContainsFunc(candidate, func(c engine.Choice) bool { return c.Kind == decision && c.Value >= v })
		}
		if len(candidate) < 4 || !slices.Equal(candidate[:4], failing[:4]) || !has(9) || count(candidate, decision) < 2 {
			return nil
		}
		return candidate
	}, shrink.Options{Rules: 1})
	if want := failing[:7]; !slices.Equal(got, want) {
		t.Errorf("shrank to %v, want %v", got, want)
	}
}
