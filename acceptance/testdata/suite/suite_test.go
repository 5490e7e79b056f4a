// Package suite holds the tests that hegel's own tests run in subprocesses. Many fail on purpose.
package suite

import (
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

// edition says which version of the user's code is checked out.
var edition = os.Getenv("EDITION")

// stack panics on popping a large value from above another.
type stack struct{ items []int }

func (s *stack) Rule_Push(v int) { s.items = append(s.items, v) }
func (s *stack) Pre_Pop() bool   { return len(s.items) > 0 && edition != "guarded" }
func (s *stack) Rule_Pop() {
	n := len(s.items) - 1
	if n > 0 && s.items[n] >= 10 && edition != "mended" {
		panic("lost an item")
	}
	s.items = s.items[:n]
}

type moreRules struct{}

func (moreRules) Rule_Audit()      {}
func (moreRules) Rule_Peek(string) {}

type renamedRules struct{}

func (renamedRules) Rule_Add(int) {}
func (renamedRules) Rule_Pop()    {}

type retypedRules struct{}

func (retypedRules) Rule_Push([]string) {}
func (retypedRules) Rule_Pop()          {}

// newStack returns a machine that is called Stack in every edition but one.
func newStack() any {
	switch edition {
	case "extended":
		type Stack struct {
			moreRules
			stack
		}
		return &Stack{}
	case "renamed":
		type Stack struct{ renamedRules }
		return &Stack{}
	case "retyped":
		type Stack struct{ retypedRules }
		return &Stack{}
	case "other":
		type Other struct{ stack }
		return &Other{}
	}
	type Stack struct{ stack }
	return &Stack{}
}

var enough = []hegel.Option{hegel.Seed(1), hegel.Cases(500)}

func TestStack(t *testing.T) { hegel.Run(t, newStack(), enough...) }

func TestNames(t *testing.T) {
	for _, name := range []string{
		"same", "SAME", "CON", "../../up", `a<b>:"c"|d?*\`, "it's $HOME; (x)+ `y` [", "dot.", "日本語", fmt.Sprintf("%0300d", 0),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hegel.Run(t, newStack(), enough...)
		})
	}
}

func TestChdir(t *testing.T) {
	t.Chdir(t.TempDir())
	hegel.Run(t, newStack(), enough...)
}

func TestCheck(t *testing.T) {
	fmt.Println(hegel.Check(newStack(), enough...))
}

// tally prints how much a run did.
type tally struct {
	totals *struct{ cases, longest int } `hegel:"shared"`
	steps  int
	_      struct{} `hegel:"rule=Step,weight=3"`
}

func (m *tally) Rule_Work_Step()             { m.steps++ }
func (m *tally) Invariant_Sampled()          {}
func (m *tally) Invariant_Always_EveryStep() {}
func (m *tally) Teardown() {
	m.totals.cases++
	m.totals.longest = max(m.totals.longest, m.steps)
}

func newTally(t *testing.T) *tally {
	m := &tally{totals: &struct{ cases, longest int }{}}
	t.Cleanup(func() { fmt.Printf("ran %d cases of up to %d steps\n", m.totals.cases, m.totals.longest) })
	return m
}

func TestOptions(t *testing.T) {
	hegel.Run(t, newTally(t), hegel.Cases(40), hegel.Steps(4), hegel.Seed(1))
}

func TestDefaults(t *testing.T)           { hegel.Run(t, newTally(t)) }
func TestConcurrentDefaults(t *testing.T) { hegel.RunConcurrent(t, &moreRules{}) }

func TestMisuse(t *testing.T) {
	hegel.Run(t, &struct{}{})
	fmt.Println("went on")
}

func TestSetenvInParallel(t *testing.T) {
	t.Parallel()
	hegel.ForAll(t, func(t *hegel.T) { t.Setenv("A", "b") })
}

func TestEndlessSearch(t *testing.T) {
	hegel.ForAll(t, func() { time.Sleep(time.Millisecond) }, hegel.Budget(time.Hour))
}

func TestEndlessCase(t *testing.T) {
	hegel.Run(t, &slow{}, hegel.Steps(1_000_000), hegel.Seed(1))
}

type slow struct{}

func (slow) Rule_Wait() { time.Sleep(time.Millisecond) }

func TestEndlessShrink(t *testing.T) {
	var pause time.Duration
	hegel.ForAll(t, func(values [400]uint8) bool {
		time.Sleep(pause)
		pause = 20 * time.Millisecond
		sum := 0
		for _, v := range values {
			sum += int(v)
		}
		return sum < 200
	}, hegel.Seed(1))
}

// counter dawdles between reading and writing its count.
type counter struct {
	lock       sync.Locker
	count      int
	increments hegel.Pool[bool]
}

func (c *counter) Rule_Increment() {
	if c.increments.Add(true); c.lock != nil {
		c.lock.Lock()
		defer c.lock.Unlock()
	}
	n := c.count
	time.Sleep(time.Microsecond)
	c.count = n + 1
}

func (c *counter) Invariant_Exact() bool { return c.count == c.increments.Len() }

func TestLockedCounter(t *testing.T) {
	hegel.RunConcurrent(t, &counter{lock: &sync.Mutex{}}, hegel.MaxConcurrency(4), hegel.Cases(5), hegel.Steps(5))
}

func TestUnlockedCounter(t *testing.T) { hegel.RunConcurrent(t, &counter{}, hegel.MaxConcurrency(4)) }
