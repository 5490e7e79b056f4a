//go:build !race

// The race detector would rightly fail the test that holds this race.

package realworld

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

type unlockedCounter struct {
	count int64
	calls atomic.Int64
}

func (c *unlockedCounter) Rule_Increment() {
	c.calls.Add(1)
	c.count++
}

func (c *unlockedCounter) Invariant_CountsEveryCall() bool { return c.count == c.calls.Load() }

func TestUnlockedCounterFails(t *testing.T) {
	if min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) < 2 {
		t.Skip("losing an update takes two processors")
	}
	// The search stops at the first failure, so the budget is rarely spent.
	err := hegel.CheckConcurrent(&unlockedCounter{}, hegel.MaxConcurrency(4), hegel.Budget(2*time.Minute))
	if _, ok := errors.AsType[*hegel.Failure](err); !ok {
		t.Fatalf("want a failure, got %v", err)
	}
	t.Log(err)
}
