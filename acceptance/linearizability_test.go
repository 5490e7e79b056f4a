package acceptance_test

import (
	"iter"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/internal/gotest"
)

// A meeting makes calls overlap: each waits a moment for another to arrive.
type meeting struct{ arrivals atomic.Int64 }

func (m *meeting) wait() {
	mine := m.arrivals.Add(1)
	if mine%2 == 0 {
		return
	}
	for range 200 {
		if runtime.Gosched(); m.arrivals.Load() != mine {
			return
		}
	}
	time.Sleep(50 * time.Microsecond) // the other may be waiting for a processor
	m.arrivals.CompareAndSwap(mine, mine+1)
}

// racyTally loses updates. Its atomics keep the race detector out of it.
type racyTally struct {
	n      atomic.Int64
	window meeting
}

func (c *racyTally) Get() int64 { return c.n.Load() }

func (c *racyTally) Incr() {
	n := c.n.Load()
	c.window.wait()
	c.n.Store(n + 1)
}

type soundTally struct{ racyTally }

func (c *soundTally) Incr() {
	c.window.wait()
	c.n.Add(1)
}

type tallyModel struct{ n int64 }

func (c *tallyModel) Get() int64 { return c.n }
func (c *tallyModel) Incr()      { c.n++ }

// expectRace checks the rules of a failure, in any order, and that two workers made them.
func expectRace(t *testing.T, err error, rules ...string) *hegel.Failure {
	t.Helper()
	f := expectFailure(t, err, "not linearizable", "longest legal order", "cannot come next")
	for _, rule := range rules {
		if !slices.ContainsFunc(f.Steps, func(s hegel.Step) bool { return s.Rule == rule }) {
			t.Errorf("no %s in:\n%v", rule, f)
		}
	}
	if !slices.ContainsFunc(f.Steps, func(s hegel.Step) bool { return s.Worker != f.Steps[0].Worker }) {
		t.Errorf("one worker alone in:\n%v", f)
	}
	return f
}

// untilFound gives a failure all the cases that it may need on a loaded machine.
var untilFound = hegel.Cases(100_000)

func TestLostUpdateFailsOnlyConcurrently(t *testing.T) {
	expectPass(t, checkSeeded(&versus[racyTally, tallyModel]{}, hegel.Cases(5), hegel.Steps(10)))
	expectPass(t, checkRounds(&versus[soundTally, tallyModel]{}, hegel.Cases(10)))
	f := expectFailure(t, checkRounds(&versus[racyTally, tallyModel]{}, untilFound), "model:  ", "worker 1")
	if len(f.Steps) < 3 {
		t.Errorf("too few calls to lose an update:\n%v", f)
	}
}

// racyLatch lets two callers win.
type racyLatch struct {
	taken  atomic.Bool
	window meeting
}

func (l *racyLatch) Claim() bool {
	if l.taken.Load() {
		return false
	}
	l.window.wait()
	l.taken.Store(true)
	return true
}

type latchModel struct{ taken bool }

func (l *latchModel) Claim() (won bool) {
	won, l.taken = !l.taken, true
	return won
}

// layoutOf returns a report without what depends on who came first.
func layoutOf(f *hegel.Failure) string {
	_, text, _ := strings.Cut(f.Error(), "hegel: ")
	text = regexp.MustCompile(`(?m)^ +(worker|\||\d+  Claim|evidence:).*\n?`).ReplaceAllString(text, "")
	text = regexp.MustCompile(`(?m)^[ |]+(model|in sequence):(  \w+).*`).ReplaceAllString(text, "       $1:$2")
	return regexp.MustCompile(`\d Claim`).ReplaceAllString(strings.TrimSpace(text), "N Claim")
}

func TestConcurrentFailureShowsWorkersOrderAndExpectation(t *testing.T) {
	f := expectRace(t, checkRounds(&versus[racyLatch, latchModel]{}, untilFound, hegel.MaxConcurrency(2)), "Claim")
	expectText(t, lineWith(t, f.Error(), "worker 0"), "worker 1")
	gotest.Golden(t, "testdata/model/concurrent.golden", layoutOf(f))
}

// laggingCell is sequentially consistent, and no more: a Get misses the Incr calls that ended
// during a Pause of the same round.
type laggingCell struct {
	soundTally
	lag atomic.Int64
}

func (c *laggingCell) Get() int64 { return c.n.Load() - c.lag.Swap(0) }

func (c *laggingCell) Pause() {
	before := c.n.Load()
	c.window.wait()
	time.Sleep(50 * time.Microsecond)
	c.lag.Store(c.n.Load() - before)
}

type pausingModel struct{ tallyModel }

func (*pausingModel) Pause() {}

type laggingMachine struct {
	versus[laggingCell, pausingModel]
}

func (m *laggingMachine) Invariant_Always_CatchesUp() { m.Real.lag.Store(0) }

func TestStaleReadIsCaught(t *testing.T) {
	expectRace(t, checkRounds(&laggingMachine{}, untilFound, hegel.MaxConcurrency(2)), "Incr", "Pause", "Get")
}

// blindLog has no results, so overlapping calls leave its model in several states.
type blindLog struct {
	mu      sync.Mutex
	entries []int
	window  meeting
}

func (l *blindLog) Push(v int) {
	l.window.wait()
	l.mu.Lock()
	l.entries = append(l.entries, v)
	l.mu.Unlock()
}

type logModel struct{ entries []int }

func (l *logModel) Push(v int) { l.entries = append(l.entries, v) }

type watchedLog struct {
	versus[blindLog, logModel]
	refuted *atomic.Int64 `hegel:"shared"`
	limit   int
}

func (m *watchedLog) Invariant_Always_Matches() bool {
	same := slices.Equal(m.Real.entries, m.Model.entries) && len(m.Model.entries) < m.limit
	if !same {
		m.refuted.Add(1)
	}
	return same
}

func TestInvariantsDropStatesAndFailWhenNoneIsLeft(t *testing.T) {
	m := &watchedLog{refuted: new(atomic.Int64), limit: 1000}
	for seed := uint64(0); m.refuted.Load() < 10; seed++ {
		expectPass(t, checkRounds(m, hegel.Cases(2), hegel.Seed(seed), hegel.MaxConcurrency(2)))
	}
	m.limit = 3
	expectFailure(t, checkRounds(m, untilFound), "Matches")
}

func TestCaseWithTooManyStatesIsCountedAndPasses(t *testing.T) {
	log := &logKeeper{TB: t}
	for seed := uint64(0); !strings.Contains(log.text, "no verdict"); seed++ {
		hegel.RunConcurrent(log, &versus[blindLog, logModel]{}, hegel.Seed(seed), hegel.Cases(2), hegel.Steps(200))
	}
	expectText(t, log.text, "of 2 cases ended early with no verdict", "too many states")
}

type lockedFifo struct {
	blindLog
}

func (q *lockedFifo) Pop() (int, bool) {
	q.window.wait()
	q.mu.Lock()
	defer q.mu.Unlock()
	rest := fifo{q.entries}
	defer func() { q.entries = rest.items }()
	return rest.Pop()
}

func TestAmbiguousPushesAreNoFalseAlarm(t *testing.T) {
	expectPass(t, checkRounds(&versus[lockedFifo, fifo]{}, hegel.Cases(4), hegel.Steps(50), hegel.MaxConcurrency(4)))
}

// pipe blocks, and panics when it is misused.
type pipe struct {
	slots  chan int
	held   atomic.Int64
	waited *atomic.Int64
}

func (p *pipe) Push(v int) { p.slots <- v }
func (p *pipe) Hold()      { p.held.Add(1) }

func (p *pipe) Take() int {
	if len(p.slots) == 0 {
		p.waited.Add(1)
	}
	return <-p.slots
}

func (p *pipe) Release() {
	if p.held.Add(-1) < 0 {
		panic("released too often")
	}
}

type pipeModel struct {
	queue fifo
	held  int
}

func (p *pipeModel) Ready_Push(int) bool { return len(p.queue.items) < 2 }
func (p *pipeModel) Ready_Take() bool    { return len(p.queue.items) > 0 }
func (p *pipeModel) Pre_Release() bool   { return p.held > 0 }
func (p *pipeModel) Push(v int)          { p.queue.Push(v) }
func (p *pipeModel) Hold()               { p.held++ }
func (p *pipeModel) Release()            { p.held-- }

func (p *pipeModel) Take() int {
	v, _ := p.queue.Pop()
	return v
}

func TestRoundsAreSafeInEveryOrderAndStillBlock(t *testing.T) {
	var waited atomic.Int64
	machine := func() *versus[pipe, pipeModel] {
		return &versus[pipe, pipeModel]{Real: pipe{slots: make(chan int, 2), waited: &waited}}
	}
	for seed := uint64(0); seed == 0 || waited.Load() == 0; seed++ {
		expectPass(t, checkRounds(machine, hegel.Seed(seed)))
	}
}

// lazyTally answers only when its iterator is run.
type lazyTally struct{ soundTally }

type lazyCount struct{ counts iter.Seq[int64] }

func (c *lazyTally) Count() lazyCount {
	return lazyCount{func(yield func(int64) bool) { yield(c.Get()) }}
}

type lazyModel struct{ tallyModel }

func (c *lazyModel) Count() lazyCount { return lazyCount{slices.Values([]int64{c.n})} }

func TestNestedIteratorsRunWithinTheirCall(t *testing.T) {
	expectPass(t, checkRounds(&versus[lazyTally, lazyModel]{}, hegel.Cases(10)))
}

type hookedModel struct {
	tallyModel
	hook func()
}

func TestConcurrentModelMustBePlainData(t *testing.T) {
	machine := func() *versus[soundTally, hookedModel] {
		return &versus[soundTally, hookedModel]{Model: hookedModel{hook: func() {}}}
	}
	expectPass(t, checkSeeded(machine, hegel.Cases(1)))
	expectUsage(t, checkRounds(machine), "Model.hook", "plain data")
}

type atomicTally struct{ n atomic.Int64 }

func (c *atomicTally) Get() int64 { return c.n.Load() }
func (c *atomicTally) Incr()      { c.n.Add(1) }

func BenchmarkModelledRound(b *testing.B) {
	const steps = 50
	b.ReportAllocs()
	if err := hegel.CheckConcurrent(&versus[atomicTally, tallyModel]{}, hegel.Cases(b.N/steps+1), hegel.Steps(steps)); err != nil {
		b.Fatal(err)
	}
}

// A keeper keeps its argument, and hands out an object that has a lock of its own.
type keeper struct {
	mu    sync.Mutex
	kept  []int
	tally *lockedTally
}

type lockedTally struct {
	sync.Mutex
	counts map[int]int
}

func (k *keeper) Store(s []int) { k.mu.Lock(); defer k.mu.Unlock(); k.kept = s }

func (k *keeper) Bump(n int) *lockedTally {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.kept) > 0 {
		k.kept[0]++
	}
	if k.tally == nil {
		k.tally = &lockedTally{counts: map[int]int{}}
	}
	k.tally.Lock()
	defer k.tally.Unlock()
	k.tally.counts[n]++
	return k.tally
}

func TestKeptArgumentsAndLiveResultsRaiseNoAlarm(t *testing.T) {
	expectPass(t, checkRounds(&struct {
		Real  keeper `hegel:"sut"`
		Model keeper `hegel:"model"`
	}{}, hegel.Cases(300)))
	expectPass(t, checkRounds(&struct {
		Real keeper `hegel:"sut"`
	}{}, hegel.Cases(300)))
}
