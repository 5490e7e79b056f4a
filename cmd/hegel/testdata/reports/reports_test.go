// Package reports holds machines that fail under go tool hegel test, each in its own way.
package reports

import (
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel"
)

var seed = hegel.Seed(1)

type tickets struct{ last atomic.Int64 }

func (t *tickets) Next() int64 {
	next := t.last.Load() + 1
	t.last.Store(next)
	return next
}

type Tickets struct {
	Real tickets `hegel:"sut"`
}

func TestLostUpdate(t *testing.T) { hegel.RunConcurrent(t, &Tickets{}, seed) }

func TestScript(t *testing.T) {
	hegel.ReplayConcurrent(t, &Tickets{}, func(s *hegel.Script) {
		next := func() { s.Call("Next") }
		s.Round(next, next)
	}, seed)
}

type Locks struct{ a, b sync.Mutex }

func (l *Locks) Rule_Forward() {
	l.a.Lock()
	defer l.a.Unlock()
	l.b.Lock()
	defer l.b.Unlock()
}

func (l *Locks) Rule_Backward() {
	l.b.Lock()
	defer l.b.Unlock()
	l.a.Lock()
	defer l.a.Unlock()
}

func TestLockOrder(t *testing.T) { hegel.RunConcurrent(t, &Locks{}, seed) }

type Tally struct{ counts map[int]int }

func (m *Tally) Setup() { m.counts = map[int]int{} }

func (m *Tally) Rule_Reset() {
	m.counts[0] = 0
}

func TestMapRace(t *testing.T) { hegel.RunConcurrent(t, &Tally{}, seed) }

// A Job's goroutine signals without waiting for anyone to listen.
type Job struct{}

func (Job) Rule_Run() {
	done := make(chan bool)
	go func() {
		select {
		case done <- true:
		default:
		}
	}()
	<-done
}

func TestLostWakeUp(t *testing.T) { hegel.RunConcurrent(t, &Job{}, seed) }

type TickingJob struct{ Job }

func (TickingJob) Setup(t *hegel.T) {
	ticker, ended := time.NewTicker(time.Second), t.Context().Done()
	go func() {
		for {
			select {
			case <-ticker.C:
			case <-ended:
				return
			}
		}
	}()
}

func TestLostWakeUpBesideATicker(t *testing.T) { hegel.RunConcurrent(t, &TickingJob{}, seed) }

type Flusher struct{ buffer atomic.Pointer[[]int] }

func (f *Flusher) Rule_Flush() {
	f.buffer.Store(new([]int))
	go func() {
		_ = len(*f.buffer.Load())
	}()
}

func (f *Flusher) Teardown() { f.buffer.Store(nil) }

func TestPanicOnItsOwnGoroutine(t *testing.T) { hegel.RunConcurrent(t, &Flusher{}, seed) }

type Exiter struct{ inside atomic.Int64 }

func (e *Exiter) Rule_Enter() {
	if e.inside.Add(1) > 1 {
		os.Exit(3)
	}
	e.inside.Add(-1)
}

func TestCrash(t *testing.T) { hegel.RunConcurrent(t, &Exiter{}) }
