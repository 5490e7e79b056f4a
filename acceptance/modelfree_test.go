package acceptance_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
	"github.com/hegel/hegel/internal/gotest"
)

// modelFree has a system and no model.
type modelFree[S any] struct {
	Real S `hegel:"sut"`
}

type lockersAlone struct {
	modelFree[lockers]
	Keys hegel.Pool[lockerKey]
}

type walletAlone struct {
	modelFree[wallet]
	Purses hegel.Pool[*purse]
}

// expectJudged runs a machine that must pass, with a verdict on every case.
func expectJudged(t *testing.T, machine any) {
	t.Helper()
	expectPass(t, checkRounds(machine, hegel.Cases(100), hegel.Steps(4), hegel.MaxConcurrency(2)))
	if !t.Failed() {
		log := &logKeeper{TB: t}
		hegel.RunConcurrent(log, machine, hegel.Seed(2), hegel.Cases(30), hegel.Steps(2), hegel.MaxConcurrency(2))
		expectNoText(t, log.text, "no verdict", "never completed")
	}
}

func TestModelFreePassesSoundSystems(t *testing.T) {
	t.Run("tally", func(t *testing.T) { expectPass(t, checkRounds(&modelFree[soundTally]{}, hegel.Cases(10))) })
	t.Run("iterators", func(t *testing.T) { expectPass(t, checkRounds(&modelFree[lazyTally]{}, hegel.Cases(10))) })
	t.Run("keys", func(t *testing.T) { expectJudged(t, &lockersAlone{}) })
	t.Run("pointers", func(t *testing.T) { expectJudged(t, &walletAlone{}) })
}

func TestModelFreeFindsALostUpdate(t *testing.T) {
	expectRace(t, checkRounds(&modelFree[racyTally]{}, untilFound), "Incr", "Get")
}

func TestModelFreeFindsCheckThenAct(t *testing.T) {
	f := expectRace(t, checkRounds(&modelFree[racyLatch]{}, untilFound, hegel.MaxConcurrency(2)), "Claim")
	gotest.Golden(t, "testdata/model/modelfree.golden", layoutOf(f))
}

type latchMaker struct{}

func (latchMaker) New() *racyLatch         { return &racyLatch{} }
func (latchMaker) Claim(l *racyLatch) bool { return l.Claim() }

type latchesAlone struct {
	modelFree[latchMaker]
	Latches hegel.Pool[*racyLatch]
}

func TestModelFreeFindsARaceOnAHandle(t *testing.T) {
	expectText(t, expectRace(t, checkRounds(&latchesAlone{}, untilFound, hegel.Steps(3), hegel.MaxConcurrency(2)), "New", "Claim").Error(), "Claim(v1)")
}

// A capped sum returns errors, which with no model are results.
type cappedSum struct {
	mu         sync.Mutex
	sum, limit int
}

func (c *cappedSum) Add(n int) (int, error) {
	runtime.Gosched()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sum+n > c.limit {
		return c.sum, errors.New("over the limit")
	}
	c.sum += n
	return c.sum, nil
}

type rehearsedSum struct {
	Limit    int           `hegel:"min=0,max=50"`
	Real     *cappedSum    `hegel:"sut"`
	standing *atomic.Int64 `hegel:"shared"`
}

func (m *rehearsedSum) Setup(t *hegel.T, start int8) {
	m.Real = &cappedSum{sum: int(start), limit: m.Limit + hegel.Draw(t, gen.Range(0, 9))}
	m.standing.Add(2)
	t.Cleanup(func() { m.standing.Add(-1) })
}

func (m *rehearsedSum) Teardown() { m.standing.Add(-1) }

func (m *rehearsedSum) Rule_Add(t *hegel.T) (int, error) {
	n := hegel.Draw(t, gen.Range(-5, 9))
	t.Assume(n != 3)
	return m.Real.Add(n)
}

func TestRehearsalsRepeatSetupAndDrawsAndAreTornDown(t *testing.T) {
	m := &rehearsedSum{standing: new(atomic.Int64)}
	expectJudged(t, m)
	if n := m.standing.Load(); n != 0 {
		t.Errorf("%d teardowns and cleanups are missing", n)
	}
}

// pooledByHand adds to and takes from its pool in rules.
type pooledByHand struct {
	Real   wallet   `hegel:"sut"`
	_      struct{} `hegel:"rule=Spare,weight=0"`
	Purses hegel.Pool[*purse]
}

func (m *pooledByHand) Setup() { m.Purses.Add(&purse{coins: 100}) }

func (m *pooledByHand) Rule_New(coins int8) {
	runtime.Gosched()
	m.Purses.Add(&purse{coins: int(coins)})
	runtime.Gosched()
}

func (m *pooledByHand) Rule_Spend(t *hegel.T) (int, int, int) {
	return m.Real.Move(m.Purses.Take(t), m.Real.Spare())
}

func (m *pooledByHand) Rule_Earn(t *hegel.T) (int, int, int) {
	return m.Real.Move(m.Real.Spare(), m.Purses.Draw(t))
}

func TestModelFreeFollowsPoolsThatRulesUse(t *testing.T) {
	expectPass(t, checkRounds(&pooledByHand{}, hegel.Cases(150), hegel.Steps(4)))
}

type unorderedSet struct {
	mu    sync.Mutex
	items map[int8]bool
}

func (s *unorderedSet) Add(v int8) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.items == nil {
		s.items = map[int8]bool{}
	}
	s.items[v] = true
}

func (s *unorderedSet) Members() []int8 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.items))
}

type sortedMembers struct{ modelFree[unorderedSet] }

func (m *sortedMembers) Rule_Members() []int8 { return slices.Sorted(slices.Values(m.Real.Members())) }

type (
	fineClock   struct{ atomicTally }
	coarseClock struct{ atomicTally }
	rareCoin    struct{ atomicTally }
)

func (*fineClock) Now() time.Time { return time.Now() }
func (*coarseClock) Now() int64   { return time.Now().UnixMilli() / 50 }
func (*rareCoin) Toss() bool      { return rand.IntN(4) == 0 }

func TestNondeterministicSystemIsAUsageErrorThatNamesTheMethod(t *testing.T) {
	for name, c := range map[string]struct {
		machine any
		method  string
	}{
		"map order":    {&modelFree[unorderedSet]{}, "Members"},
		"fine clock":   {&modelFree[fineClock]{}, "Now"},
		"coarse clock": {&modelFree[coarseClock]{}, "Now"},
		"chance":       {&modelFree[rareCoin]{}, "Toss"},
	} {
		t.Run(name, func(t *testing.T) {
			expectUsage(t, checkRounds(c.machine, hegel.Cases(1e7)), c.method+" is not deterministic", "Rule_"+c.method)
		})
	}
	expectPass(t, checkRounds(&sortedMembers{}))
}

func TestSequentialRunWithNoModelSaysWhatItCannotFind(t *testing.T) {
	expectText(t, logOfRun(t, &modelFree[unorderedSet]{}), "only panics, hangs and broken invariants")
	expectFailure(t, checkSeeded(&modelFree[strictList]{}), "panic")
}
