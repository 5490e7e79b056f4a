// Every test here fails in a round.
package timelines

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

// An account loses a deposit that overlaps another. Those of 30 and 5 see to it that they do.
type account struct {
	balance       atomic.Int64
	opened, small chan struct{}
	others        int
}

func (a *account) Deposit(n uint8) {
	old := a.balance.Load()
	switch n {
	case 30:
		close(a.opened)
		for range a.others {
			<-a.small
		}
		time.Sleep(time.Millisecond)
	case 5:
		<-a.opened
		defer func() { a.small <- struct{}{} }()
	}
	a.balance.Store(old + int64(n))
}

func (a *account) Balance() int64 { return a.balance.Load() }
func (a *account) Label(string)   {}

type ledger struct{ balance int64 }

func (l *ledger) Deposit(n uint8) { l.balance += int64(n) }
func (l *ledger) Balance() int64  { return l.balance }
func (l *ledger) Label(string)    {}

type AccountTest struct {
	Real  account `hegel:"sut"`
	Model ledger  `hegel:"model"`
}

func deposits(t *testing.T, workers int, label string) {
	open := func() *AccountTest {
		return &AccountTest{Real: account{opened: make(chan struct{}), small: make(chan struct{}), others: workers - 1}}
	}
	hegel.ReplayConcurrent(t, open, func(s *hegel.Script) {
		s.Call("Deposit", 1)
		s.Call("Label", label)
		all := []func(){func() { s.Call("Deposit", 30); s.Call("Balance") }}
		for range workers - 1 {
			all = append(all, func() { s.Call("Balance"); s.Call("Label", label); s.Call("Deposit", 5) })
		}
		s.Round(all...)
	})
}

func TestLostUpdate(t *testing.T) { deposits(t, 2, "savings") }
func TestWide(t *testing.T)       { deposits(t, 6, "savings") }
func TestHostile(t *testing.T) {
	deposits(t, 2, `</div></style><script>alert(1)</script><img src=x onerror='y'>{{.}}&amp;`)
}

type transfers struct{ a, b sync.Mutex }

func both(first, second *sync.Mutex) {
	first.Lock()
	defer first.Unlock()
	time.Sleep(20 * time.Millisecond)
	second.Lock()
	defer second.Unlock()
}

func (x *transfers) Rule_Audit()  {}
func (x *transfers) Rule_Pay()    { both(&x.a, &x.b) }
func (x *transfers) Rule_Refund() { both(&x.b, &x.a) }

func TestDeadlock(t *testing.T) {
	hegel.ReplayConcurrent(t, &transfers{}, func(s *hegel.Script) {
		s.Round(func() { s.Call("Audit"); s.Call("Pay") }, func() { s.Call("Refund") })
	}, hegel.Timeout(2*time.Second))
}

type alone struct{}

func (alone) Rule_Fail() { panic("by itself") }

func TestAlone(t *testing.T) { hegel.RunConcurrent(t, &alone{}) }
