package acceptance_test

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

// A grouped machine lingers in each rule, and notes which others are running then.
type grouped struct {
	inside map[string]bool
	mu     sync.Mutex
	met    map[string]bool `hegel:"shared"`
	_      struct{}        `hegel:"rule=W3,group=Write"`
}

func (m *grouped) linger(name string) {
	m.mu.Lock()
	for other := range m.inside {
		m.met[min(name, other)+max(name, other)] = true
	}
	m.inside[name] = true
	m.mu.Unlock()
	for range 3 {
		runtime.Gosched()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.inside, name)
}

func (m *grouped) Rule_Write_W1()       { m.linger("W1") }
func (m *grouped) Rule_WRITE_W2()       { m.linger("W2") }
func (m *grouped) W3()                  { m.linger("W3") }
func (m *grouped) Rule_Read_R1()        { m.linger("R1") }
func (m *grouped) Rule_A1()             { m.linger("A1") }
func (m *grouped) Rule_A2()             { m.linger("A2") }
func (m *grouped) Invariant_Always_I1() { m.linger("I1") }

func TestOnlyRulesOfOneGroupOverlap(t *testing.T) {
	m := &grouped{inside: map[string]bool{}, met: map[string]bool{}}
	for seed := uint64(0); !m.met["W1W2"] || !m.met["W1W3"] || !m.met["R1R1"] || !m.met["A1A2"]; seed++ {
		if seed == 200 {
			t.Fatalf("only these overlapped: %v", m.met)
		}
		expectPass(t, checkRounds(m, hegel.Seed(seed)))
	}
	for pair := range m.met {
		if pair[0] != pair[2] || pair[0] == 'I' {
			t.Errorf("%s overlapped", pair)
		}
	}
}

// A crewCount tells workers apart by their Ts, and notes the most that one round of a case had.
type crewCount struct {
	mu             sync.Mutex
	calls          map[*hegel.T]int
	most           int
	rounds         int
	crews, lengths map[int]int `hegel:"shared"`
	callsByWorker  map[int]int `hegel:"shared"`
}

func (m *crewCount) Rule_Call(t *hegel.T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls[t]++
}

func (m *crewCount) Invariant_Always_Count() {
	for _, n := range m.calls {
		if len(m.calls) > 1 {
			m.callsByWorker[n]++
		}
	}
	m.most = max(m.most, len(m.calls))
	m.rounds += min(len(m.calls), 1)
	clear(m.calls)
}

func (m *crewCount) Teardown() { m.crews[m.most]++; m.lengths[m.rounds]++ }

func TestWorkersAreDrawnPerCase(t *testing.T) {
	for name, c := range map[string]struct {
		opts   []hegel.ConcurrentOption
		lo, hi int
	}{
		"default":      {nil, 1, 3},
		"2 to 4":       {[]hegel.ConcurrentOption{hegel.MinConcurrency(2), hegel.MaxConcurrency(4)}, 2, 4},
		"high minimum": {[]hegel.ConcurrentOption{hegel.MinConcurrency(5)}, 5, 5},
		"one":          {[]hegel.ConcurrentOption{hegel.MaxConcurrency(1)}, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			const cases, steps = 200, 10
			m := &crewCount{calls: map[*hegel.T]int{}, crews: map[int]int{}, lengths: map[int]int{}, callsByWorker: map[int]int{}}
			expectPass(t, checkRounds(m, append(c.opts, hegel.Cases(cases), hegel.Steps(steps))...))
			below := 0 // a short case may never have all its workers busy
			for n, count := range m.crews {
				if n > c.hi {
					t.Errorf("a round had %d workers", n)
				} else if n < c.lo {
					below += count
				}
			}
			if full := m.crews[c.hi]; full < cases*6/10 || c.lo < c.hi && full > cases*9/10 || m.crews[c.lo] == 0 || below > cases/10 {
				t.Errorf("cases by number of workers: %v", m.crews)
			}
			for n := range m.callsByWorker {
				if n > 5 {
					t.Errorf("a worker made %d calls in one round", n)
				}
			}
			for n := range m.lengths {
				if n < 1 || n > steps || m.lengths[steps] <= cases/2 {
					t.Fatalf("cases by number of rounds: %v", m.lengths)
				}
			}
		})
	}
}

// A turnstile fails if a second call comes while the first waits for one.
type turnstile struct {
	fail   func(*hegel.T) `hegel:"shared"`
	inside atomic.Int32
}

func (m *turnstile) Rule_Pass(t *hegel.T) {
	defer m.inside.Add(-1)
	if m.inside.Add(1) > 1 {
		m.fail(t)
	}
	time.Sleep(50 * time.Microsecond)
}

func TestWorkersFailureHasATraceAndLeavesNoGoroutine(t *testing.T) {
	for name, fail := range map[string]func(*hegel.T){
		"panic": func(*hegel.T) { panic("crowded") },
		"Fatal": func(t *hegel.T) { t.Fatal("crowded") },
		"Error": func(t *hegel.T) { t.Error("crowded") },
	} {
		t.Run(name, func(t *testing.T) {
			defer expectNoNewGoroutines(t)()
			f := expectFailure(t, checkRounds(&turnstile{fail: fail}, hegel.Cases(1000)), "crowded")
			last := f.Steps[len(f.Steps)-1]
			if !slices.ContainsFunc(f.Steps, func(s hegel.Step) bool { return s.Round == last.Round && s.Worker != last.Worker }) {
				t.Errorf("the last round has one worker: %+v", f.Steps)
			}
		})
	}
}

func TestNoRunLeavesAGoroutine(t *testing.T) {
	defer expectNoNewGoroutines(t)()
	for _, rule := range []func(*hegel.T){nil, (*hegel.T).FailNow, (*hegel.T).SkipNow, func(*hegel.T) { runtime.Goexit() }} {
		for _, n := range []int{1, 3} {
			_ = checkSeeded(&scripted{rule: rule}, hegel.Cases(3), hegel.Parallel(n))
			_ = checkRounds(&scripted{rule: rule}, hegel.Cases(3), hegel.Parallel(n))
		}
	}
}

func TestGoexitInARuleIsAFailure(t *testing.T) {
	m := &scripted{rule: func(*hegel.T) { runtime.Goexit() }}
	expectFailure(t, checkSeeded(m), "Goexit")
	expectFailure(t, checkRounds(m), "Goexit")
}

// expectNoNewGoroutines returns a function that waits for those started since the call to end.
func expectNoNewGoroutines(t *testing.T) func() {
	stacks := func() []string {
		buf := make([]byte, 16<<20)
		return strings.Split(string(buf[:runtime.Stack(buf, true)]), "\n\n")
	}
	id := func(stack string) string { return strings.Fields(stack)[1] }
	old := map[string]bool{}
	for _, stack := range stacks() {
		old[id(stack)] = true
	}
	return func() {
		t.Helper()
		for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
			left := slices.DeleteFunc(stacks(), func(stack string) bool { return old[id(stack)] })
			if len(left) == 0 {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("goroutines were left:\n%s", strings.Join(left, "\n\n"))
			}
		}
	}
}

type atomicSum struct{ sum atomic.Int64 }

func (m *atomicSum) Rule_Add(up bool) {
	if up {
		m.sum.Add(1)
	}
}
func (m *atomicSum) Invariant_Small() bool { return m.sum.Load() < 3 }

func TestFailureThatNeedsNoOverlapShrinksToOneWorker(t *testing.T) {
	for _, step := range expectTrace(t, checkRounds(&atomicSum{}), "Add[true] Add[true] Add[true]").Steps {
		if step.Worker != 0 {
			t.Errorf("a step is left on another worker: %+v", step)
		}
	}
}
