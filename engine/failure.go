package engine

import (
	"runtime"

	"github.com/hegel/hegel/internal/stall"
)

// A Cause is the way in which a case ended early.
type Cause uint8

const (
	Assertion Cause = iota // the user's code said so
	Mismatch               // results that the specification cannot explain
	Panic
	Goexit   // user code ended its goroutine behind hegel's back
	Hang     // no progress for the timeout
	Deadlock // no progress, and proof that there will be none
	Race     // reported by the race detector
	MapRace  // two goroutines at one map, caught by the scheduler

	Misuse  // a fault of the test, not of the system
	Void    // no verdict: the case went as far as it could be judged
	Refused // no case: Setup rejected its arguments
)

// A Failure is the first thing that went wrong in a case.
type Failure struct {
	Cause   Cause
	Message string
	Serial  uint32    // of the call at fault, or 0
	Late    bool      // reported by a goroutine that outlived an earlier case
	Site    string    // "path/file.go:line" in user code, if it is not to be read from Stack
	Value   any       // what was passed to panic
	Stack   []uintptr // of a Panic or Goexit
	Stuck   []Stuck   // of a Hang or Deadlock
	Others  []stall.Goroutine

	// Under the scheduler:
	Waits    []Wait   // of a Hang or Deadlock, in place of Stuck
	Accesses []Access // of a MapRace
	Started  bool     // the Panic is on a goroutine that the system started
}

// Stuck is a worker that made no progress.
type Stuck struct {
	Serial uint32 // of its call, or 0 outside any
	State  string
	Frames []stall.Frame
	Parked bool // as opposed to spinning, sleeping or in I/O
}

// IsVerdict reports whether f counts against the system under test.
func (f *Failure) IsVerdict() bool { return f != nil && f.Cause < Misuse }

// Fail records f, unless the case has failed already, and reports whether it did.
// Any goroutine may call it. Between cases it fails the next one, so that nothing is lost.
func (r *Runner) Fail(f *Failure) bool { return r.failure.CompareAndSwap(nil, f) }

// Failure returns the failure of the current case, or nil.
func (r *Runner) Failure() *Failure { return r.failure.Load() }

func (r *Runner) failed() bool { return r.failure.Load() != nil }

// Rejecting reports whether a goroutine that user code started has rejected the current call.
func (w *Worker) Rejecting() bool { return w.rejected }

// explain accounts for w's goroutine having unwound, and reports whether that was a mere rejection.
// It is called while the stack is still there.
func (r *Runner) explain(w *Worker, panicked any) (rejected bool) {
	rejected, misuse := w.rejected, w.misuse
	w.rejected, w.misuse = false, ""
	switch {
	case panicked != nil:
		r.Fail(&Failure{Cause: Panic, Serial: w.serial, Value: panicked, Stack: callers()})
	case misuse != "":
		r.Fail(&Failure{Cause: Misuse, Serial: w.serial, Message: misuse, Stack: callers()})
	case rejected:
		return true
	case !r.failed():
		r.Fail(&Failure{Cause: Goexit, Serial: w.serial, Stack: callers()})
	}
	return false
}

func callers() []uintptr {
	pcs := make([]uintptr, 96)
	return pcs[:runtime.Callers(3, pcs)]
}
