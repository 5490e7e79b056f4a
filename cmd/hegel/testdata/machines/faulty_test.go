package machines

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

func TestRaceShrinksToOnePreemption(t *testing.T) {
	for seed := range uint64(10) {
		for _, machine := range []any{&modelled{Real: counter{racy: true}}, &modelFree{Real: counter{racy: true}}} {
			if report := failsSurely(t, machine, 2, hegel.Seed(seed)); strings.Count(report, "preempted") != 1 {
				t.Errorf("seed %d: %s", seed, report)
			}
		}
	}
}

func TestSeedFixesTheReport(t *testing.T) {
	reports := map[string]bool{}
	for parallel := range 4 {
		reports[failsSurely(t, &modelled{Real: counter{racy: true}}, 2, hegel.Parallel(1+parallel))] = true
	}
	if len(reports) != 1 {
		t.Errorf("reports differ: %v", reports)
	}
}

// fussy does a different amount of work each time that it is judged or generated.
type fussy struct {
	Real  counter    `hegel:"sut"`
	Model fussyModel `hegel:"model"`
}

var effort atomic.Int64

func fuss() {
	for range effort.Add(1) % 7 {
		effort.Load()
	}
}

type fussyModel struct{ n int64 }

func (m *fussyModel) Add() int64    { fuss(); m.n++; return m.n }
func (m fussyModel) String() string { fuss(); return fmt.Sprint(m.n) }
func (*fussy) Invariant_Fussy()     { fuss() }

func (f *fussy) Rule_Add(t *hegel.T) int64 {
	hegel.Draw(t, gen.Filter(gen.Range(0, 9), func(n int) bool { fuss(); return n%3 == 0 }))
	return f.Real.Add()
}

func TestJudgingIsNoPartOfTheSchedule(t *testing.T) {
	failsSurely(t, &fussy{Real: counter{racy: true}}, 2)
}

// twice needs one call to be preempted twice.
type twice struct{ n atomic.Int64 }

func (m *twice) Rule_Blink() { m.n.Store(1); m.n.Store(0) }

func (m *twice) Rule_Watch(t *hegel.T) {
	before := m.n.Load()
	during := m.n.Load()
	if after := m.n.Load(); before == 0 && during == 1 && after == 0 {
		t.Fatal("saw a blink")
	}
}

func TestSeveralPreemptions(t *testing.T) { failsSurely(t, &twice{}, 2) }

// A cleaner's Teardown waits for workers, which a deadlock has stopped for good.
type cleaner struct {
	a, b    sync.Mutex
	busy    sync.WaitGroup
	Balance *atomic.Int64 `hegel:"shared"`
}

func (c *cleaner) Setup(t *hegel.T) {
	c.Balance.Add(1)
	t.Cleanup(func() { c.Balance.Add(-1) })
}

func (c *cleaner) Rule_Lock(swap bool) {
	c.busy.Add(1)
	defer c.busy.Done()
	first, second := &c.a, &c.b
	if swap {
		first, second = second, first
	}
	first.Lock()
	defer first.Unlock()
	second.Lock()
	defer second.Unlock()
}

func (c *cleaner) Teardown() { c.busy.Wait() }

func TestCleanupsRunAfterADeadlock(t *testing.T) {
	c := &cleaner{Balance: new(atomic.Int64)}
	if report := failsSurely(t, c, 2); !strings.Contains(report, "Lock is deadlocked") || c.Balance.Load() != 0 {
		t.Errorf("%d cleanups did not run: %s", c.Balance.Load(), report)
	}
}

// A gambler's race depends on what no schedule controls.
type gambler struct {
	Real  counter
	Model counterModel `hegel:"model"`
}

func (g *gambler) Rule_Add() int64 {
	if rand.Text()[0]%2 == 0 {
		return g.Real.n.Add(1)
	}
	return g.Real.Add()
}

func TestDivergenceIsFlaky(t *testing.T) {
	err := hegel.CheckConcurrent(&gambler{}, hegel.Cases(50_000))
	if err == nil || !strings.Contains(err.Error(), "nondeterministic") {
		t.Error(err)
	}
}

func TestHangOutsideTheSchedulersSight(t *testing.T) {
	outside := make(chan bool)
	defer close(outside)
	err := hegel.CheckConcurrent(&call{func() error { <-outside; return nil }}, hegel.Steps(1), hegel.Timeout(100*time.Millisecond))
	if err == nil || !strings.Contains(err.Error(), "Call hung") || !strings.Contains(err.Error(), "not scheduled: it waits on a channel made outside") {
		t.Error(err)
	}
}

func TestRaceOfStartedGoroutinesShrinksToOnePreemption(t *testing.T) {
	machine := &call{func() error {
		var wg sync.WaitGroup
		var n atomic.Int64
		for range 2 {
			wg.Go(func() { n.Store(n.Load() + 1) })
		}
		if wg.Wait(); n.Load() != 2 {
			return errors.New("lost")
		}
		return nil
	}}
	for seed := range uint64(20) {
		report := failsSurely(t, machine, 1, hegel.Seed(seed))
		if strings.Count(report, "preempted") != 1 || strings.Count(report, "waits on") != 1 ||
			strings.Count(report, "started at") != 2 || strings.Contains(report, "clock") {
			t.Errorf("seed %d: %s", seed, report)
		}
	}
}

func TestStoryShowsATimerThatFiredEarly(t *testing.T) {
	report := failsSurely(t, &call{func() error {
		var late atomic.Bool
		defer time.AfterFunc(50*time.Millisecond, func() { late.Store(true) }).Stop()
		if late.Load() {
			return errors.New("late")
		}
		return nil
	}}, 1)
	for _, want := range []string{"is slow: 50ms pass", "started by a timer", "it started at the present and skipped 50ms"} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in %s", want, report)
		}
	}
}
