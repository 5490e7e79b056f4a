package acceptance_test

import (
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/internal/gotest"
)

// A jam waits, once it has been armed, until its case is over.
type jam struct {
	armed                       bool
	setups, teardowns, cleanups *atomic.Int32 `hegel:"shared"`
}

func (j *jam) Setup(t *hegel.T) { j.setups.Add(1); t.Cleanup(func() { j.cleanups.Add(1) }) }
func (j *jam) Teardown()        { j.teardowns.Add(1) }
func (j *jam) Rule_Arm()        { j.armed = true }
func (j *jam) Rule_Rest()       {}

func (j *jam) Rule_Wait(ctx context.Context) {
	if j.armed {
		<-ctx.Done()
	}
}

func TestHangIsShrunkAndCleanedUp(t *testing.T) {
	j := &jam{setups: new(atomic.Int32), teardowns: new(atomic.Int32), cleanups: new(atomic.Int32)}
	f := expectTrace(t, checkSeeded(j, hegel.Timeout(500*time.Millisecond)), "Arm[] Wait[]")
	expectText(t, f.Error(), "Wait hung: still running after 500ms", "is stuck (chan receive)", "(*jam).Rule_Wait", "hang_test.go:")
	expectNoText(t, f.Error(), "deadlock", "nondeterministic")
	if s, d, c := j.setups.Load(), j.teardowns.Load(), j.cleanups.Load(); d != s || c != s {
		t.Errorf("%d setups, %d teardowns and %d cleanups", s, d, c)
	}
}

// A dozer waits for longer the larger its argument, so a shrinker with little patience is misled.
type dozer struct{}

func (dozer) Rule_Doze(ctx context.Context, long, longer bool) {
	wait := map[[2]bool]time.Duration{{true, false}: 100 * time.Millisecond, {false, true}: 100 * time.Millisecond, {true, true}: time.Hour}
	select {
	case <-time.After(wait[[2]bool{long, longer}]):
	case <-ctx.Done():
	}
}

func TestSlowCallIsNotShownAsTheHang(t *testing.T) {
	expectTrace(t, checkSeeded(&dozer{}, hegel.Steps(1), hegel.Timeout(500*time.Millisecond)), "Doze[true true]")
}

// A waiter's only rule waits for something that will come.
type waiter struct {
	wait func() `hegel:"shared"`
	mu   sync.Mutex
}

func (w *waiter) Rule_Wait() {
	w.mu.Lock() // the other workers queue here
	defer w.mu.Unlock()
	w.wait()
}

func TestWaitingIsNotDeadlock(t *testing.T) {
	const pause = 300 * time.Millisecond
	for name, wait := range map[string]func(){
		"sleep": func() { time.Sleep(pause) },
		"timer": func() { <-time.After(pause) },
		"lock released by a timer": func() {
			var mu sync.Mutex
			mu.Lock()
			time.AfterFunc(pause, mu.Unlock)
			mu.Lock()
		},
		"background goroutine": func() {
			var wg sync.WaitGroup
			wg.Go(func() { time.Sleep(pause) })
			wg.Wait()
		},
		"pipe": func() {
			near, far := net.Pipe()
			time.AfterFunc(pause, func() { far.Close() })
			_, _ = io.ReadAll(near)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectPass(t, checkRounds(&waiter{wait: sync.OnceFunc(wait)}, hegel.MinConcurrency(3), hegel.Cases(3)))
		})
	}
}

// These hangs leave goroutines behind, so each has a process of its own.
func TestHangsThatNeverEnd(t *testing.T) {
	for test, texts := range map[string][]string{
		"TestLockOrder":    {"is deadlocked", "to 2)", "(sync.Mutex.Lock)", "Rule_Forward", "Rule_Backward"},
		"TestLockedTwice":  {"Lock is deadlocked", "2  Lock()"},
		"TestPanicInLock":  {"panicked: boom"},
		"TestSpin":         {"Spin hung", "Rule_Spin"},
		"TestTeardownHang": {"Teardown hung", "cleanup ran"},
	} {
		t.Run(test, func(t *testing.T) { gotest.Build(t, "testdata/hangs").Run(test).Fails(texts...) })
	}
}

func TestHangIsReportedBeforeTheTestDeadline(t *testing.T) {
	gotest.Build(t, "testdata/hangs").Run("TestOutlastsDeadline", "-test.timeout=4s").Fails("Wait hung", "deadline nears").Lacks("test timed out")
}
