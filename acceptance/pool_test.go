package acceptance_test

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel"
)

type handPooled struct {
	numbers hegel.Pool[int]
	want    []int
}

func (m *handPooled) Rule_Add(n int)       { m.numbers.Add(n); m.want = append(m.want, n) }
func (m *handPooled) Rule_Unpooled() int   { return 7 }
func (m *handPooled) Rule_Draw(t *hegel.T) { _ = m.want[slices.Index(m.want, m.numbers.Draw(t))] }
func (m *handPooled) Rule_Take(t *hegel.T) {
	i := slices.Index(m.want, m.numbers.Take(t))
	m.want = slices.Delete(m.want, i, i+1)
}

func (m *handPooled) Invariant_Always_Holds() bool {
	for range m.numbers.All() {
		break
	}
	return m.numbers.Len() == len(m.want) && slices.Equal(slices.Sorted(m.numbers.All()), slices.Sorted(slices.Values(m.want)))
}

func TestPoolHoldsWhatWasAddedAndNotTaken(t *testing.T) {
	expectPass(t, checkSeeded(&handPooled{}))
	expectPass(t, checkSeeded(&handPooled{}, hegel.Steps(500), hegel.Cases(10)))
}

func TestPrototypesPoolReachesEveryCase(t *testing.T) {
	m := &handPooled{want: []int{1, 2}}
	m.numbers.Add(1)
	m.numbers.Add(2)
	expectPass(t, checkSeeded(m))
	if !m.Invariant_Always_Holds() {
		t.Error("the prototype's pool was changed")
	}
}

type emptyPooled struct{ ids hegel.Pool[ticketID] }

func (m *emptyPooled) Rule_Draw(t *hegel.T) { m.ids.Draw(t) }
func (m *emptyPooled) Rule_Take(t *hegel.T) { m.ids.Take(t) }
func (m *emptyPooled) Rule_Use(ticketID)    {}

func TestEmptyPoolRejectsTheRule(t *testing.T) {
	expectUsage(t, checkSeeded(&emptyPooled{}, hegel.Cases(2)), "Draw, Take, Use", "empty pool")
	expectUsage(t, checkRounds(&emptyPooled{}, hegel.Cases(2)), "Draw, Take, Use", "empty pool")
}

type ticketID string

type ticketOffice struct {
	Tickets hegel.Pool[ticketID]
	issued  map[ticketID]bool
}

func (m *ticketOffice) Rule_Issue(n uint8) (id ticketID) {
	if n%8 != 0 {
		id = ticketID(fmt.Sprint("t", n%8))
		m.issued[id] = true
	}
	return id
}
func (m *ticketOffice) Rule_Show(t *hegel.T, id ticketID) {
	if !m.issued[id] {
		t.Errorf("%q was never issued", id)
	}
}
func (m *ticketOffice) Invariant_Always_Distinct() bool { return m.Tickets.Len() == len(m.issued) }

func TestResultsJoinThePoolExceptZerosAndDuplicates(t *testing.T) {
	expectPass(t, checkSeeded(&ticketOffice{issued: map[ticketID]bool{}}))
}

type pooledFile struct{ closed, written bool }

type fileTable struct {
	Files  hegel.Pool[*pooledFile]
	opened []*pooledFile
}

func (m *fileTable) Rule_Open(string) *pooledFile {
	m.opened = append(m.opened, &pooledFile{})
	return m.opened[len(m.opened)-1]
}
func (m *fileTable) Pre_Write(f *pooledFile) bool { return !f.closed }
func (m *fileTable) Rule_Write(f *pooledFile) {
	if f.written = true; f.closed || !slices.Contains(m.opened, f) {
		panic("a dead or copied handle")
	}
}
func (m *fileTable) Rule_Close(f *pooledFile) error {
	if f.closed = true; f.written && f != m.opened[0] {
		return errors.New("only the first file is flushed")
	}
	return nil
}

func TestTracesNamePooledValues(t *testing.T) {
	for seed := range uint64(10) {
		f := expectFailure(t, checkSeeded(&fileTable{}, hegel.Seed(seed)), `v1 := Open("")`, `v2 := Open("")`, "Write(v2)", "Close(v2)")
		if len(f.Steps) != 4 || f.Steps[3].Args[0] != f.Steps[1].Results[0] {
			t.Fatalf("want four steps, on the very value that Open returned:\n%v", f)
		}
	}
}

type pooledJob struct{ takers atomic.Int32 }

type jobBoard struct {
	jobs  hegel.Pool[*pooledJob]
	taken *atomic.Int64 `hegel:"shared"`
}

func (m *jobBoard) Rule_Post() *pooledJob { return &pooledJob{} }
func (m *jobBoard) Rule_Add()             { m.jobs.Add(&pooledJob{}) }
func (m *jobBoard) Rule_Take(t *hegel.T) {
	if m.jobs.Take(t).takers.Add(1) > 1 {
		t.Error("taken twice")
	}
	m.taken.Add(1)
}
func (m *jobBoard) Invariant_Always_Untaken() bool {
	return !slices.ContainsFunc(slices.Collect(m.jobs.All()), func(j *pooledJob) bool { return j.takers.Load() > 0 })
}

func TestWorkersNeverTakeTheSameValue(t *testing.T) {
	m := &jobBoard{taken: new(atomic.Int64)}
	expectPass(t, checkRounds(m, hegel.MinConcurrency(4)))
	if m.taken.Load() < 100 {
		t.Errorf("only %d values were taken", m.taken.Load())
	}
}

type lateAdder struct {
	numbers hegel.Pool[int]
	added   atomic.Int64
}

func (m *lateAdder) Rule_Add()                       { m.numbers.Add(1); m.added.Add(1) }
func (m *lateAdder) Invariant_Always_AllAdded() bool { return m.numbers.Len() == int(m.added.Load()) }

func TestPoolAdditionsAppearAtTheJoin(t *testing.T) {
	expectPass(t, checkRounds(&lateAdder{}, hegel.MinConcurrency(3)))
}

type sessionID int

type restarting struct {
	ids       hegel.Pool[sessionID]
	last      sessionID
	restarted bool
}

func (m *restarting) Rule_Open() sessionID { m.last++; return m.last }

func (m *restarting) Rule_Restart() {
	m.restarted = m.restarted || m.last > 0
	m.ids, m.last = hegel.Pool[sessionID]{}, 0
}

func (m *restarting) Rule_Use(id sessionID) {
	if m.restarted && id == 1 {
		panic("stale")
	}
}

func TestAHandleRejoinsAPoolThatWasEmptiedByAssignment(t *testing.T) {
	expectTrace(t, checkSeeded(&restarting{}), "Open[] Restart[] Open[] Use[1]")
}

type leasedBuffer []byte

type leasing struct{ buffers hegel.Pool[leasedBuffer] }

func (m *leasing) Rule_Lease(n byte) leasedBuffer { return leasedBuffer{n} }
func (m *leasing) Rule_Write(b leasedBuffer)      { b[0]++ }
func (m *leasing) Rule_Release(t *hegel.T)        { m.buffers.Take(t) }

func TestPooledSlicesMayChange(t *testing.T) { expectPass(t, checkSeeded(&leasing{})) }

type merging struct {
	parts hegel.Pool[int]
	count int
}

func (m *merging) Rule_New()                       { m.count++; m.parts.Add(m.count) }
func (m *merging) Rule_Merge(a, b int)             { m.count -= 2 }
func (m *merging) Gen_Merge(t *hegel.T) (a, b int) { return m.parts.Take(t), m.parts.Take(t) }
func (m *merging) Pre_Merge(a, b int) bool         { return (a+b)%2 == 0 }
func (m *merging) Invariant_Always_NoneLost() bool { return m.parts.Len() == m.count }

func TestWhatARejectedGenTookGoesBack(t *testing.T) {
	expectPass(t, checkSeeded(&merging{}))
	expectPass(t, checkSeeded(&merging{}, hegel.Steps(2000), hegel.Cases(20))) // with large pools
}

func TestAllMayBeUsedToDrainAPool(t *testing.T) {
	expectPass(t, hegel.CheckAll(func(t *hegel.T) bool {
		var p hegel.Pool[int]
		p.Add(1)
		p.Add(2)
		for range p.All() {
			p.Take(t)
		}
		return p.Len() == 0
	}, hegel.Cases(10)))
}
