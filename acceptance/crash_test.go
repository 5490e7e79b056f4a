package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/internal/gotest"
)

const (
	diedBefore  = "an earlier run died during this case; each call is shown before it is made"
	crashIsGone = "no longer crashes"
)

// crashing returns the fixture with a cache of its own.
func crashing(t *testing.T) (p *gotest.Package, cache string) {
	t.Helper()
	t.Parallel()
	p, cache = gotest.Build(t, "testdata/crashes"), t.TempDir()
	p.Env = []string{gotest.CacheVariable + "=" + cache}
	return p, cache
}

func TestACrashIsReplayedAloudUntilItIsFixed(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		code  int
		texts []string
	}{
		"Exit":      {3, []string{"mine{Depth: 3}\n", "Arm()\n", "Tread(77)\n"}},
		"Goroutine": {2, []string{"Tread(77)\npanic: on its own goroutine"}},
		"Overflow":  {2, []string{"Tread(77)\nruntime: goroutine stack exceeds"}},
		"Map":       {2, []string{"Tread(77)\nfatal error: concurrent map writes"}},
		"Lanes":     {3, []string{"Tread(77)\n"}},
		"SecondRun": {3, []string{"Tread(77)\n"}},
		"Beside":    {3, []string{"TestBeside/unsound: hegel: " + diedBefore, "Tread(77)\n"}},
		"Round":     {3, []string{"worker 1: Enter()"}},
		"Draw":      {3, []string{"Draw()\n      drew 77\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := crashing(t)
			p.Run("Test"+name, "-hegel.seed=1").Exits(want.code).Lacks(diedBefore)
			p.Run("TestSound", "-hegel.cases=1").Passes().Lacks(diedBefore)
			for range 2 {
				p.Run("Test"+name, "-hegel.cases=1").Exits(want.code, append(want.texts, diedBefore)...)
			}
			p.Env = append(p.Env, "FIXED=1")
			p.Run("Test"+name, "-hegel.cases=1").Passes(diedBefore, crashIsGone)
			p.Run("Test"+name, "-hegel.cases=1").Passes().Lacks(diedBefore, crashIsGone)
		})
	}
}

func TestACrashLongAfterItsCaseIsTracedBack(t *testing.T) {
	p, _ := crashing(t)
	p.Run("TestLate").Exits(2, "panic: at last")
	p.Env = append(p.Env, "FAST=1")
	p.Run("TestLate", "-hegel.cases=1").Exits(2, "those did not crash", "panic: at last")
	p.Run("TestLate", "-hegel.cases=1").Exits(2, "777)\npanic: at last").Lacks("those did not crash")
}

func TestACrashWhileShrinking(t *testing.T) {
	p, _ := crashing(t)
	p.Run("TestShrinking", "-hegel.seed=1").Exits(3)
	p.Env = append(p.Env, "AGAIN=1")
	p.Run("TestShrinking").Exits(3, diedBefore, "Call()")
}

func TestACrashInASavedFailureMayTurnBackIntoAFailure(t *testing.T) {
	p, _ := crashing(t)
	p.Run("TestWorse").Fails("saved:")
	p.Env = append(p.Env, "WORSE=1")
	p.Run("TestWorse").Exits(3).Lacks(diedBefore)
	p.Run("TestWorse").Exits(3, diedBefore+":\n    Pop()\n")
	p.Env = append(p.Env, "WORSE=")
	p.Run("TestWorse").Fails("Pop panicked: empty (the case of an earlier crash)")
	p.Run("TestWorse").Fails("(a saved failure)").Lacks(diedBefore)
}

func TestAnUnusableCacheChangesNoVerdict(t *testing.T) {
	p, cache := crashing(t)
	file := filepath.Join(cache, "file")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	p.Env = []string{gotest.CacheVariable + "=" + file}
	if out := p.Run("TestSound", "-hegel.cases=10").Passes().Output; out != "PASS\n" {
		t.Errorf("a passing run said:\n%s", out)
	}
	p.Run("TestSound", "-hegel.cases=10", "-hegel.v").Passes("a case that crashes the process will be lost")
	p.Run("TestWorse").Fails("Pop panicked")
}

// Run notes every case in the ledger, and Check does not.
func BenchmarkCrashLedger(b *testing.B) {
	for _, steps := range []int{1, 50} {
		b.Run(fmt.Sprint("Run/", steps), func(b *testing.B) { hegel.Run(b, &idler{}, hegel.Steps(steps), hegel.Cases(b.N)) })
		b.Run(fmt.Sprint("Check/", steps), func(b *testing.B) {
			if err := hegel.Check(&idler{}, hegel.Steps(steps), hegel.Cases(b.N)); err != nil {
				b.Fatal(err)
			}
		})
	}
}
