package acceptance_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hegel/hegel"
)

func TestVirtualTimeMakesSleepFreeAndExact(t *testing.T) {
	var slept atomic.Int64
	machine := &scripted{rule: func(t *hegel.T) {
		start := time.Now()
		if time.Sleep(time.Hour); time.Since(start) != time.Hour {
			t.Errorf("slept for %v", time.Since(start))
		}
		slept.Add(1)
	}}
	expectPass(t, checkSeeded(machine, hegel.VirtualTime(), hegel.Timeout(10*time.Second)))
	expectPass(t, checkRounds(machine, hegel.VirtualTime(), hegel.Parallel(2)))
	hegel.Run(t, machine, hegel.VirtualTime(), hegel.Budget(20*time.Millisecond))
	if slept.Load() < 1000 {
		t.Errorf("only %d calls", slept.Load())
	}
}

// A lease outlives its term by a second.
type lease struct{ until, wanted time.Time }

func (l *lease) Rule_Renew() {
	l.until, l.wanted = time.Now().Add(time.Hour+time.Second), time.Now().Add(time.Hour)
}
func (l *lease) Rule_Wait(t *hegel.T, long bool) { t.Assume(long); time.Sleep(30 * time.Minute) }
func (l *lease) Invariant_Always_Ends() bool {
	return time.Now().Before(l.until) == time.Now().Before(l.wanted)
}

func TestVirtualTimeShrinks(t *testing.T) {
	expectTrace(t, checkSeeded(&lease{}, hegel.VirtualTime()), "Renew[] Wait[true] Wait[true]")
}

func TestVirtualTimeSurvivesEndlessGoroutines(t *testing.T) {
	outside := make(chan struct{})
	defer close(outside)
	expectPass(t, checkSeeded(&scripted{
		setup: func(*hegel.T) {
			go func() {
				for range time.Tick(time.Minute) { //nolint:revive // it only has to wake
				}
			}()
		},
		rule:     func(*hegel.T) { time.Sleep(time.Hour) },
		teardown: func(*hegel.T) { go func() { <-outside }() },
	}, hegel.VirtualTime(), hegel.Cases(20), hegel.Steps(5)))
}

type mailbox struct {
	letters chan int
	Closed  *atomic.Int64 `hegel:"shared"`
}

func (m *mailbox) Setup()                        { m.letters = make(chan int, 2) }
func (m *mailbox) Rule_Post(ctx context.Context) { _ = ctx.Done(); m.letters <- 1 }
func (m *mailbox) Teardown()                     { m.Closed.Add(1); m.letters = nil }

func TestVirtualTimeReportsABlockedBubble(t *testing.T) {
	m := &mailbox{Closed: new(atomic.Int64)}
	f := expectTrace(t, checkSeeded(m, hegel.VirtualTime(), hegel.Timeout(time.Hour)), "Post[] Post[] Post[]")
	expectText(t, f.Error(), "Post is deadlocked", "is stuck (chan send)", "virtual_time_test.go:")
	if m.Closed.Load() == 0 {
		t.Error("Teardown never ran")
	}
	expectFailure(t, checkRounds(m, hegel.VirtualTime(), hegel.Timeout(time.Hour)), "Post is deadlocked")
}

func TestVirtualTimeKeepsTimeoutReal(t *testing.T) {
	besideATicker := &scripted{rule: func(t *hegel.T) {
		go func() {
			for range time.Tick(time.Nanosecond) { //nolint:revive // it only has to wake
			}
		}()
		<-t.Context().Done()
	}}
	expectFailure(t, checkSeeded(besideATicker, hegel.VirtualTime(), hegel.Steps(1), hegel.Timeout(100*time.Millisecond)), "Step hung")
}

type sleepsLocked struct{ mu sync.Mutex }

func (s *sleepsLocked) Rule_Work() {
	s.mu.Lock()
	defer s.mu.Unlock()
	time.Sleep(time.Second)
}

func TestVirtualTimeStoppedByAMutexIsNoVerdict(t *testing.T) {
	err := checkRounds(&sleepsLocked{}, hegel.VirtualTime(), hegel.MinConcurrency(2), hegel.Timeout(200*time.Millisecond))
	expectUsage(t, err, "virtual time stands still", "go tool hegel test")
}

// A staleFlag is up for good once raised, yet seems down for the rest of that
// round. Only the order of the calls in real time shows that to be wrong.
type staleFlag struct {
	Model upFlag `hegel:"model"`
	stale atomic.Bool
	up    atomic.Bool
}

type upFlag struct{ up bool }

func (f *upFlag) Raise()     { f.up = true }
func (f *upFlag) IsUp() bool { return f.up }

func (f *staleFlag) Rule_Raise()            { f.stale.Store(!f.up.Swap(true)) }
func (f *staleFlag) Rule_IsUp() bool        { return f.up.Load() && !f.stale.Load() }
func (f *staleFlag) Rule_Sleep()            { time.Sleep(time.Hour) }
func (f *staleFlag) Invariant_Always_Heal() { f.stale.Store(false) }

func TestVirtualTimeKeepsCallsInRealOrder(t *testing.T) {
	failed := &fatalKeeper{T: t}
	hegel.ReplayConcurrent(failed, &staleFlag{}, func(s *hegel.Script) {
		s.Round(func() { s.Call("Raise") }, func() { s.Call("Sleep"); s.Call("IsUp") })
	}, hegel.VirtualTime())
	expectText(t, failed.text, "not linearizable")
}

func TestRunInsideABubbleNamesVirtualTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		expectUsage(t, hegel.Check(&idler{}), "inside a synctest bubble", "hegel.VirtualTime()")
		fatal := &fatalKeeper{T: t}
		hegel.Run(fatal, &idler{})
		expectText(t, fatal.text, "hegel.VirtualTime()")
	})
}

// A fatalKeeper keeps the text that would have ended its test.
type fatalKeeper struct {
	*testing.T
	text string
}

func (f *fatalKeeper) Fatal(args ...any) { f.text = fmt.Sprint(args...) }

func TestVirtualTimeHasAnEnd(t *testing.T) {
	expectUsage(t, checkSeeded(&scripted{rule: func(*hegel.T) { time.Sleep(30 * 365 * 24 * time.Hour) }}, hegel.VirtualTime()), "bound how long")
}

type stamp struct{ until time.Time }

func (s *stamp) Mark()       { s.until = time.Now().Add(time.Minute) }
func (s *stamp) Fresh() bool { return time.Now().Before(s.until) }

type lockedStamp struct {
	sync.Mutex
	stamp stamp
}

func (l *lockedStamp) Mark()       { l.Lock(); defer l.Unlock(); l.stamp.Mark() }
func (l *lockedStamp) Fresh() bool { l.Lock(); defer l.Unlock(); return l.stamp.Fresh() }

type clockWaiter struct {
	Real lockedStamp `hegel:"sut"`
}

func (*clockWaiter) Rule_Wait() { time.Sleep(time.Hour) }

func TestALeapOfTheClockIsNoVerdict(t *testing.T) {
	type modelled struct {
		clockWaiter
		Model stamp `hegel:"model"`
	}
	type grouped struct {
		modelled
		_ struct{} `hegel:"rule=Wait,group=clock"`
	}
	expectUsage(t, checkRounds(&clockWaiter{}, hegel.VirtualTime(), hegel.Cases(10_000)), "cannot be its own specification", "add a model")
	expectUsage(t, checkRounds(&modelled{}, hegel.VirtualTime(), hegel.Cases(10_000)), "virtual time passed", "a group of their own")
	expectPass(t, checkRounds(&grouped{}, hegel.VirtualTime()))
}
