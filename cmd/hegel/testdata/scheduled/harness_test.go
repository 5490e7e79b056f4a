// Package scheduled tests the scheduler. It needs go tool hegel test.
package scheduled

import (
	"reflect"
	"testing"

	"github.com/hegel/hegel/internal/sched"
)

// A scenario is a case that reports whether all went well.
type scenario func(*sched.Goroutine) bool

func (s scenario) run(config sched.Config) (result sched.Result, passed bool) {
	result = sched.Run(config, func(g *sched.Goroutine) { passed = s(g) })
	return result, result.Verdict == sched.Completed && passed
}

// round runs a step in which each worker makes one call.
func round(g *sched.Goroutine, calls ...func()) {
	workers := make([]func(*sched.Goroutine), len(calls))
	for i, call := range calls {
		workers[i] = func(w *sched.Goroutine) {
			w.Call()
			call()
		}
	}
	g.Step()
	g.Round(workers)
}

// find returns the scenario's first failure, having checked that it replays.
func find(t *testing.T, strategy sched.Strategy, s scenario) sched.Result {
	t.Helper()
	for seed := range uint64(20_000) {
		found, passed := s.run(sched.Config{Strategy: strategy, Seed: seed})
		if passed {
			continue
		}
		t.Logf("found by schedule %d: %v", seed+1, found.Schedule)
		var again sched.Result
		for range 20 {
			again, passed = s.run(sched.Config{Strategy: sched.Replay, Schedule: found.Schedule, Story: true})
			if passed || again.Verdict != found.Verdict || again.Trace != found.Trace || !reflect.DeepEqual(again.Schedule, found.Schedule) {
				t.Fatalf("found %+v\nreplayed %+v", found, again)
			}
		}
		return again
	}
	t.Fatal("no schedule fails")
	panic("unreachable")
}

// acquit checks that no schedule fails the scenario, and that each replays.
func acquit(t *testing.T, s scenario) {
	t.Helper()
	s.run(sched.Config{}) // Warm up.
	seeds := uint64(200)
	if testing.Short() {
		seeds = 10
	}
	for seed := range seeds {
		result, passed := s.run(sched.Config{Seed: seed})
		if !passed {
			t.Fatalf("seed %d: %+v", seed, result)
		}
		if again, _ := s.run(sched.Config{Strategy: sched.Replay, Schedule: result.Schedule}); again.Trace != result.Trace {
			t.Fatalf("seed %d diverges:\n%+v\n%+v", seed, result, again)
		}
		// A schedule that has lost decisions is a schedule too.
		for i, step := range result.Schedule {
			result.Schedule[i] = step[len(step)/2:]
		}
		if again, passed := s.run(sched.Config{Strategy: sched.Replay, Schedule: result.Schedule}); !passed {
			t.Fatalf("seed %d, halved: %+v", seed, again)
		}
	}
}
