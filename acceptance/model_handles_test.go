package acceptance_test

import (
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/hegel/hegel"
)

type (
	lockerKey  string
	lockerInfo struct {
		Key   lockerKey
		Coins int
	}
)

// lockers makes up keys that no model could predict.
type lockers struct {
	mu    sync.Mutex
	open  []lockerInfo
	made  int
	fault string
}

// lock lets other workers in on the way, so that calls overlap even on one processor.
func (l *lockers) lock() func() {
	runtime.Gosched()
	l.mu.Lock()
	return l.mu.Unlock
}

func (l *lockers) find(k lockerKey) int {
	return slices.IndexFunc(l.open, func(info lockerInfo) bool { return info.Key == k })
}

func (l *lockers) Open() lockerKey {
	defer l.lock()()
	if len(l.open) == 4 {
		l.open = l.open[1:]
	}
	if l.fault != "repeats a key" || l.made == 0 {
		l.made++
	}
	k := lockerKey(fmt.Sprint("key-", l.made))
	l.open = append(l.open, lockerInfo{Key: k})
	return k
}

func (l *lockers) Feed(k lockerKey) int {
	defer l.lock()()
	i := l.find(k)
	if i < 0 {
		return -1
	}
	l.open[i].Coins++
	return l.open[i].Coins
}

func (l *lockers) Close(keys []lockerKey) {
	defer l.lock()()
	l.open = slices.DeleteFunc(l.open, func(info lockerInfo) bool { return slices.Contains(keys, info.Key) })
}

func (l *lockers) List() []lockerInfo {
	defer l.lock()()
	list := append([]lockerInfo{}, l.open...)
	if l.fault == "lists backwards" {
		slices.Reverse(list)
	}
	return list
}

func (l *lockers) Keys() iter.Seq[lockerKey] {
	list := l.List()
	return func(yield func(lockerKey) bool) {
		for i := 0; i < len(list) && yield(list[i].Key); i++ {
		}
	}
}

// lockerModel knows each locker by a K.
type (
	lockerModel[K comparable] struct {
		open []lockerState[K]
		made int
	}
	lockerState[K comparable] struct {
		Key   K
		Coins int
	}
)

func (m *lockerModel[K]) add(k K) K {
	m.open = append(m.open[max(len(m.open)-3, 0):], lockerState[K]{Key: k})
	return k
}

func (m *lockerModel[K]) Feed(k K) int {
	for i := range m.open {
		if m.open[i].Key == k {
			m.open[i].Coins++
			return m.open[i].Coins
		}
	}
	return -1
}

func (m *lockerModel[K]) Close(keys []K) {
	m.open = slices.DeleteFunc(m.open, func(s lockerState[K]) bool { return slices.Contains(keys, s.Key) })
}

func (m *lockerModel[K]) List() []lockerState[K] { return append([]lockerState[K]{}, m.open...) }

func (m *lockerModel[K]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) {
		for i := 0; i < len(m.open) && yield(m.open[i].Key); i++ {
		}
	}
}

type lockersByNumber struct{ lockerModel[int] }

func (m *lockersByNumber) Open() int {
	m.made++
	return m.add(m.made - 1)
}

type lockersByPointer struct{ lockerModel[*bool] }

func (m *lockersByPointer) Open() *bool { return m.add(new(bool)) }

// Gen_Close draws the model's own handles, which must reach the system as its own.
func (m *lockersByPointer) Gen_Close() []*bool { return slices.Collect(m.Keys())[:len(m.open)/2] }

type lockersByKey struct{ lockerModel[lockerKey] }

func (m *lockersByKey) Post_Open(k lockerKey) bool {
	return !slices.Contains(slices.Collect(m.Keys()), k) && m.add(k) != ""
}

type lockerRoom[M any] struct {
	versus[lockers, M]
	Keys hegel.Pool[lockerKey]
}

func lockersWith[M any](fault string) *lockerRoom[M] {
	m := &lockerRoom[M]{}
	m.Real.fault = fault
	return m
}

func testLockers[M any](t *testing.T) {
	expectPass(t, checkSeeded(lockersWith[M]("")))
	expectPass(t, checkRounds(lockersWith[M](""), hegel.Steps(30), hegel.Cases(15)))
	expectTrace(t, checkSeeded(lockersWith[M]("repeats a key")), "Open[] Open[]")
	f := expectFailure(t, checkSeeded(lockersWith[M]("lists backwards")), "v1 := Open()", "v2 := Open()")
	if len(f.Steps) != 3 {
		t.Errorf("want 3 steps:\n%v", f)
	}
}

func TestHandlesArePairedAtAnyDepth(t *testing.T) {
	t.Run("numbers", testLockers[lockersByNumber])
	t.Run("pointers", testLockers[lockersByPointer])
	t.Run("the system's own", testLockers[lockersByKey])
}

type (
	purse  struct{ coins int }
	wallet struct {
		mu    sync.Mutex
		spare purse
	}
)

func (w *wallet) New() *purse   { return &purse{} }
func (w *wallet) Spare() *purse { return &w.spare }

func (w *wallet) Move(from, to *purse) (int, int, int) {
	runtime.Gosched()
	w.mu.Lock()
	defer w.mu.Unlock()
	from.coins--
	to.coins++
	return from.coins, to.coins, w.spare.coins
}

// walletModel keeps some state in its handles alone, and one handle points into it.
type walletModel struct{ spare int }

func (w *walletModel) New() *int   { return new(int) }
func (w *walletModel) Spare() *int { return &w.spare }

func (w *walletModel) Move(from, to *int) (int, int, int) {
	*from--
	*to++
	return *from, *to, w.spare
}

type walletMachine struct {
	versus[wallet, walletModel]
	Purses hegel.Pool[*purse]
}

func TestPartnersKeepTheirStateAndTheirPlaceInTheModel(t *testing.T) {
	expectPass(t, checkSeeded(&walletMachine{}))
	expectPass(t, checkRounds(&walletMachine{}, hegel.Steps(40)))
}

// walletJudge knows purses by the system's own pointers, which copies of it must leave alone.
type walletJudge struct{ coins map[*purse]int }

func (w *walletJudge) Post_New(p *purse) bool {
	_, known := w.coins[p]
	w.coins[p] = 0
	return !known
}

func (w *walletJudge) Move(from, to *purse) (int, int, int) {
	w.coins[from]--
	w.coins[to]++
	return w.coins[from], w.coins[to], 0
}

type judgedWallet struct {
	versus[wallet, walletJudge]
	Purses hegel.Pool[*purse]
}

func (m *judgedWallet) Setup() { m.Model.coins = map[*purse]int{} }

func TestModelMayHoldTheSystemsPointers(t *testing.T) {
	expectPass(t, checkSeeded(&judgedWallet{}))
	expectPass(t, checkRounds(&judgedWallet{}))
}

type strayKeys struct{ lockerRoom[lockersByNumber] }

func (m *strayKeys) Setup() { m.Keys.Add("made by hand") }

func TestHandleThatTheModelNeverReturnedIsAUsageError(t *testing.T) {
	expectUsage(t, checkSeeded(&strayKeys{}), "needs its own int for a lockerKey")
}

// Allocation stands in for time, which a test cannot measure surely.
func TestWorkIsLinearInStepsWithHandles(t *testing.T) {
	for name, machine := range map[string]any{
		"keys":       lockersWith[lockersByKey](""),
		"pointers":   &walletMachine{},
		"model-free": &lockersAlone{},
	} {
		allocated := func(steps, cases int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			expectPass(t, checkRounds(machine, hegel.Steps(steps), hegel.Cases(cases), hegel.MaxConcurrency(2)))
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if short, long := allocated(25, 64), allocated(800, 2); long > 6*short {
			t.Errorf("%s: long cases allocate %d bytes, and as many steps in short ones %d", name, long, short)
		}
	}
}
