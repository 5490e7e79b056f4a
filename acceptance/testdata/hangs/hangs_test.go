package hangs

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

type twoLocks struct{ a, b sync.Mutex }

func (m *twoLocks) Rule_Forward()  { both(&m.a, &m.b) }
func (m *twoLocks) Rule_Backward() { both(&m.b, &m.a) }
func (m *twoLocks) Rule_Rest()     {}
func (m *twoLocks) Teardown()      { both(&m.a, &m.b) }

func both(first, second *sync.Mutex) {
	first.Lock()
	defer first.Unlock()
	runtime.Gosched() // so that one processor is enough
	second.Lock()
	defer second.Unlock()
}

// Only a proof of deadlock can end this in time.
func TestLockOrder(t *testing.T) {
	hegel.RunConcurrent(t, &twoLocks{}, hegel.Seed(1), hegel.Budget(time.Minute), hegel.Timeout(time.Hour))
}

type oneLock struct{ mu sync.Mutex }

func (m *oneLock) Rule_Lock() { m.mu.Lock() }
func (m *oneLock) Rule_Rest() {}

func TestLockedTwice(t *testing.T) { hegel.Run(t, &oneLock{}, hegel.Timeout(time.Hour)) }

type careless struct {
	mu    sync.Mutex
	calls int
}

func (m *careless) Rule_Work() {
	m.mu.Lock()
	if m.calls++; m.calls == 20 {
		panic("boom")
	}
	m.mu.Unlock()
}

func TestPanicInLock(t *testing.T) { hegel.RunConcurrent(t, &careless{}, hegel.Timeout(time.Hour)) }

type spinner struct{ armed atomic.Bool }

func (m *spinner) Rule_Arm() { m.armed.Store(true) }

func (m *spinner) Rule_Spin() {
	for m.armed.Load() {
	}
}

func TestSpin(t *testing.T) { hegel.Run(t, &spinner{}, hegel.Timeout(300*time.Millisecond)) }

type stuckTeardown struct{}

func (stuckTeardown) Setup(t *hegel.T) { t.Cleanup(func() { fmt.Println("cleanup ran") }) }
func (stuckTeardown) Rule_Rest()       {}
func (stuckTeardown) Teardown()        { select {} }

func TestTeardownHang(t *testing.T) {
	hegel.Run(t, &stuckTeardown{}, hegel.Timeout(300*time.Millisecond))
}

type forever struct{}

func (forever) Rule_Wait() { select {} }

func TestOutlastsDeadline(t *testing.T) { hegel.Run(t, &forever{}) }
