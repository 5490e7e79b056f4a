package engine

import (
	"cmp"
	"runtime"

	"github.com/hegel/hegel/internal/stall"
)

// A Worker runs user code, with choices of its own. The main worker runs everything but the calls
// of rounds; each of the others runs one share of a round.
type Worker struct {
	Source

	pulse    pulse
	token    *stall.Token
	serial   uint32
	previous uint32
	index    int

	lane
	gate   gate // opened when the lane is ready
	racing bool // of the main worker: its goroutine is running the first lane
}

// Index numbers the workers of a Runner from 0, which is the main worker.
func (w *Worker) Index() int { return w.index }

// Serial returns the serial number of the call that w is planning or running, or 0.
// Goroutines of the user's ask when they log, and a stale answer only misplaces a line.
//
//go:norace
func (w *Worker) Serial() uint32 { return w.serial }

// LatestSerial is like Serial, but between calls it is that of the last.
//
//go:norace
func (w *Worker) LatestSerial() uint32 { return cmp.Or(w.serial, w.previous) }

// Share returns w's place among the workers of the current round, and their number.
func (w *Worker) Share() (rank, of int) { return w.rank, max(w.of, 1) }

// Begin says that the arguments of the lone call c have been drawn, and that it is about to run.
func (w *Worker) Begin(c *Invocation) { c.Status, c.argChoices = Running, w.chosen() }

func (w *Worker) interrupted() bool { return w.rejected || w.misuse != "" }

// returned gives the status of a call that came back by itself. A goroutine of its own may have
// rejected it, or misused the Source, and been unwound in its place.
func (r *Runner) returned(w *Worker) Status {
	if w.interrupted() && r.explain(w, nil) {
		return Rejected
	}
	return Completed
}

// launch runs body on a new goroutine. Rejections and fatal failures end that goroutine, which
// user code cannot prevent, so body keeps its place in the Runner and is started again,
// if unwound allows.
func (r *Runner) launch(token *stall.Token, body func(), unwound func(panicked any) bool) {
	var host func() error
	host = func() error {
		r.guard(token, body, func(panicked any) {
			if unwound(panicked) {
				r.goroutines.Go(host)
			}
		})
		return nil
	}
	r.goroutines.Go(func() error {
		growStack(false) // a successor is likely to end before it needs the room
		return host()
	})
}

// guard runs body, and then unwound unless body has returned.
func (r *Runner) guard(token *stall.Token, body func(), unwound func(panicked any)) {
	returned := false
	defer func() {
		if returned {
			return
		}
		var panicked any
		if !r.crash.Load() {
			panicked = recover()
		}
		unwound(panicked)
	}()
	stall.Mark(token, body)
	returned = true
}

// growStack makes a new stack large while it has few frames to move. Left to grow by halves,
// it is the largest cost of starting a run.
//
//go:noinline
func growStack(use bool) {
	if use {
		var room [6 << 10]byte
		runtime.KeepAlive(&room)
	}
}
