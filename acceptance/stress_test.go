package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

// A lossyCounter loses updates unless it is sound. It is all atomics, so it has no data race.
type lossyCounter struct {
	sound bool
	n     atomic.Int64
}

func (c *lossyCounter) Get() int { return int(c.n.Load()) }
func (c *lossyCounter) Incr()    { c.add(1) }
func (c *lossyCounter) Decr()    { c.add(-1) }
func (c *lossyCounter) Reset()   { c.n.Store(0) }

func (c *lossyCounter) add(delta int64) {
	if c.sound {
		c.n.Add(delta)
	} else {
		c.n.Store(c.n.Load() + delta)
	}
}

type exactCounter struct{ n int }

func (c *exactCounter) Get() int { return c.n }
func (c *exactCounter) Incr()    { c.n++ }
func (c *exactCounter) Decr()    { c.n-- }
func (c *exactCounter) Reset()   { c.n = 0 }

type lossyMachine struct {
	Real  lossyCounter `hegel:"sut"`
	Model exactCounter `hegel:"model"`
}

func needTwoProcessors(t *testing.T) {
	t.Helper()
	if min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) < 2 {
		t.Skip("a narrow race takes two processors")
	}
}

// untilItFails is a budget that is never spent, since a search stops at its first failure.
var untilItFails = hegel.Budget(2 * time.Minute)

func TestLostUpdateShrinksToTheCallsThatRace(t *testing.T) {
	needTwoProcessors(t)
	expectPass(t, checkSeeded(&lossyMachine{}))
	for _, workers := range []int{2, 3, 16} {
		// A machine that is very busy can spoil one search, and the report then says so.
		var f *hegel.Failure
		for range 5 {
			f = expectFailure(t, hegel.CheckConcurrent(&lossyMachine{}, hegel.MaxConcurrency(workers), untilItFails))
			if len(f.Steps) <= 4 {
				break
			}
		}
		if len(f.Steps) > 4 {
			t.Errorf("%d workers: want at most 4 calls:\n%v", workers, f)
		}
		expectText(t, f.Error(), "nondeterministic; failed ")
	}
}

func TestSoundCounterPassesOnAnyNumberOfProcessors(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, procs := range []int{1, 2, 8} {
		for _, workers := range []int{2, 12} {
			t.Run(fmt.Sprintf("%d workers on %d", workers, procs), func(t *testing.T) {
				runtime.GOMAXPROCS(procs)
				expectPass(t, checkRounds(&lossyMachine{Real: lossyCounter{sound: true}}, hegel.MaxConcurrency(workers), hegel.Cases(10)))
			})
		}
	}
}

// A crowd fails when enough workers are inside its rule at once.
type crowd struct {
	enough int32
	inside atomic.Int32
}

func (c *crowd) Rule_Visit(t *hegel.T) {
	defer c.inside.Add(-1)
	if c.inside.Add(1) >= c.enough {
		t.Error("crowded")
	}
	runtime.Gosched()
}

func TestWorkersOverlapEvenOnOneProcessor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	f := expectFailure(t, hegel.CheckConcurrent(&crowd{enough: 4}, hegel.MaxConcurrency(4), untilItFails), "crowded")
	if len(f.Steps) != 4 {
		t.Errorf("want four visits:\n%v", f)
	}
}

func TestWorkersNeverOutnumberTheMaximum(t *testing.T) {
	expectPass(t, checkRounds(&crowd{enough: 4}, hegel.MaxConcurrency(3)))
}

// A fullCrowd fails only if its first overlap comes after many calls.
type fullCrowd struct {
	calls, inside atomic.Int32
	overlapped    atomic.Bool
}

func (c *fullCrowd) Rule_Visit(t *hegel.T) {
	defer c.inside.Add(-1)
	if n := c.calls.Add(1); c.inside.Add(1) > 1 && !c.overlapped.Swap(true) && n > 40 {
		t.Error("overlapped when full")
	}
	runtime.Gosched()
}

func TestSomeCasesFillTheSystemFirst(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	expectFailure(t, hegel.CheckConcurrent(&fullCrowd{}, hegel.MinConcurrency(3), untilItFails), "overlapped when full")
}

// A diningTable fails when the calls of one round pass four different forks around in a ring.
type diningTable struct {
	mu    sync.Mutex
	right map[int64]int64
}

func (d *diningTable) Rule_Eat(left, right int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.right[left] = right
}

func (d *diningTable) Invariant_Always_NoRing() bool {
	defer clear(d.right)
	for start := range d.right {
		seen := map[int64]bool{}
		at, held := start, true
		for ; held && !seen[at]; at, held = d.right[at] {
			seen[at] = true
		}
		if held && at == start && len(seen) == 4 && !seen[0] && !seen[1] && !seen[2] {
			return false
		}
	}
	return true
}

func TestSomeRoundsPassArgumentsAroundARing(t *testing.T) {
	table := func() *diningTable { return &diningTable{right: map[int64]int64{}} }
	expectFailure(t, hegel.CheckConcurrent(table, hegel.MinConcurrency(4), hegel.Seed(1), hegel.Cases(10)), "NoRing")
}

func TestRunsLeaveNoTimerOpen(t *testing.T) {
	timers := func() (n int) {
		open, _ := filepath.Glob("/proc/self/fd/*")
		for _, fd := range open {
			if target, _ := os.Readlink(fd); strings.Contains(target, "timerfd") {
				n++
			}
		}
		return n
	}
	before := timers()
	// Enough rounds that some are interrupted.
	expectPass(t, hegel.CheckConcurrent(&lossyMachine{Real: lossyCounter{sound: true}}, hegel.Cases(100)))
	if after := timers(); after != before {
		t.Errorf("%d timers were open, and now %d are", before, after)
	}
}
