package machines

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
	"golang.org/x/sync/semaphore"
)

// limited starts work in the background, two pieces at a time across all cases.
func limited(work func()) *call {
	limit := semaphore.NewWeighted(2)
	return &call{func() error {
		err := limit.Acquire(context.Background(), 1)
		go func() {
			defer limit.Release(1)
			work()
		}()
		return err
	}}
}

func TestSleepersGiveBackWhatTheyHold(t *testing.T) {
	passesScheduled(t, limited(func() { time.Sleep(time.Millisecond) }))
}

func TestGoroutinesAndTimersRunOut(t *testing.T) {
	var pending atomic.Int64
	passesScheduled(t, &call{func() error {
		pending.Add(1)
		go func() {
			time.Sleep(10 * time.Millisecond)
			time.AfterFunc(10*time.Millisecond, func() { pending.Add(-1) })
		}()
		return nil
	}})
	if n := pending.Load(); n != 0 {
		t.Errorf("%d never ended", n)
	}
}

func TestStoppedGoroutinesCauseNoDeadlock(t *testing.T) {
	var shared atomic.Int64
	outlastsTheCase := func() {
		for range 50_000 {
			shared.Load()
		}
	}
	for seed := range uint64(10) {
		err := hegel.CheckConcurrent(limited(outlastsTheCase), hegel.Seed(seed), hegel.Cases(6), hegel.Steps(2), hegel.Parallel(1+int(seed%2)))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// stamper fails if the clock ever runs backwards, even between cases.
func stamper(pause time.Duration) *call {
	var mu sync.Mutex
	var last time.Time
	return &call{func() error {
		mu.Lock()
		defer mu.Unlock()
		time.Sleep(pause)
		before := last
		if last = time.Now(); last.Before(before) {
			last = before
			return errors.New("the clock ran backwards")
		}
		return nil
	}}
}

func TestClockRunsOnFromCaseToCase(t *testing.T) {
	for _, pause := range []time.Duration{0, 10 * time.Microsecond, 10 * time.Millisecond} {
		machine := stamper(pause)
		if log := passes(t, machine, hegel.Cases(4), hegel.Steps(2), hegel.MaxConcurrency(2)); pause == 0 && log != "" {
			t.Errorf("it logged: %s", log)
		}
		if err := machine.f(); err != nil {
			t.Errorf("after a run with pauses of %v: %v", pause, err)
		}
	}
}

type punctual struct{ began time.Time }

func (p *punctual) Setup() error {
	if since := time.Since(p.began); since < 0 || since > 5*time.Hour {
		return errors.New("the clock is far from the present")
	}
	return nil
}

func (p *punctual) Rule_Skip() error {
	time.Sleep(5 * time.Second)
	return p.Setup()
}

func TestClockStartsAtThePresent(t *testing.T) {
	began := time.Now()
	passesScheduled(t, func() *punctual { return &punctual{began} })
}

func TestFailureThatNeedsItsTimeReplays(t *testing.T) {
	err := hegel.CheckConcurrent(&call{func() error {
		if time.Now().UnixMicro()%61 == 0 {
			return errors.New("unlucky")
		}
		return nil
	}}, hegel.Cases(50_000))
	if err == nil || strings.Contains(err.Error(), "evidence:") || !strings.Contains(err.Error(), "the clock is the case's own: it started at 2") {
		t.Error(err)
	}
}
