// Package tb implements testing.TB for the length of one case.
package tb

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/journal"
)

// A Host is what all the cases of a run have in common.
type Host struct {
	Test     testing.TB // nil under Check
	Name     string
	Parallel bool // cases run side by side
	Counting bool // statistics are wanted

	// exclusive tells the test, once, that the run changes the whole process.
	exclusive sync.Once
	refusal   any

	used   atomic.Bool // some case has had a T
	late   sync.Mutex
	lateTo testing.TB // the test, from the end of the run to its own
}

// Close ends the run. A goroutine that fails its T from now on fails the test, while that lasts.
func (h *Host) Close() {
	if !h.used.Load() {
		return
	}
	passTo := func(t testing.TB) {
		h.late.Lock()
		defer h.late.Unlock()
		h.lateTo = t
	}
	passTo(h.Test)
	h.Test.Cleanup(func() { passTo(nil) })
}

// failLate reports whether it has passed a failure on to the test.
func (h *Host) failLate(f *engine.Failure) bool {
	h.late.Lock()
	defer h.late.Unlock()
	if h.lateTo == nil {
		return false
	}
	h.lateTo.Errorf("hegel: a goroutine failed after its run had ended, at %s: %s", f.Site, f.Message)
	h.lateTo = nil // once is enough
	return true
}

// A Scope is one case: its context and cleanups, and a T for each worker.
type Scope struct {
	host   *Host
	runner *engine.Runner
	ended  atomic.Bool

	mu       sync.Mutex
	ctx      context.Context
	cancel   context.CancelFunc
	cleanups []func()
}

// NewScope begins a case of runner.
func NewScope(host *Host, runner *engine.Runner) *Scope {
	if !host.used.Load() {
		host.used.Store(true)
	}
	return &Scope{host: host, runner: runner}
}

// A Desk is what a worker keeps from case to case for its Ts.
type Desk struct {
	Journal journal.Journal
	// Keep copies a drawn value that may change before it is printed.
	Keep func(any) any
	// Dictate, if set, may store the value of a call's next draw in dst.
	Dictate func(serial uint32, dst reflect.Value) bool
	// Show, if set, is given each draw as it is made.
	Show func(journal.Note)

	mu      sync.Mutex
	helpers []uintptr
	tally   Tally
}

// For returns a T for a worker. That of a round is made on the main goroutine, and takes its own
// hold on the context, so that it never needs the Scope's lock.
func (s *Scope) For(w *engine.Worker, desk *Desk) *T {
	t := &T{scope: s, worker: w, desk: desk}
	if w.Index() > 0 {
		t.ctx = s.context()
	}
	return t
}

func (s *Scope) context() context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx == nil {
		s.ctx, s.cancel = context.WithCancel(context.Background())
	}
	return s.ctx
}

// Collect takes over the cleanups that a worker registered in a round.
func (s *Scope) Collect(t *T) {
	t.desk.mu.Lock()
	cleanups := t.cleanups
	t.cleanups = nil
	t.desk.mu.Unlock()
	s.addCleanups(cleanups...)
}

func (s *Scope) addCleanups(cleanups ...func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, cleanups...)
}

// Cancel ends the case's context.
func (s *Scope) Cancel() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx == nil {
		s.ctx = canceled
	} else if s.cancel != nil {
		s.cancel()
	}
}

var canceled = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

// NextCleanup removes and returns the latest cleanup, or ends the case if there is none.
func (s *Scope) NextCleanup() func() {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := len(s.cleanups)
	if n == 0 {
		s.ended.Store(true)
		return nil
	}
	f := s.cleanups[n-1]
	s.cleanups = s.cleanups[:n-1]
	return f
}
