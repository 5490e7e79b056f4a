package engine

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/hegel/hegel/internal/race"
)

// A pulse is a count that is odd while a worker runs user code, and changes with every call.
// The watchdog takes over a stuck worker by setting its abandoned bit, after which the goroutine
// touches nothing of ours.
//
// Two locked instructions would be a quarter of what a call costs, so the worker counts with plain
// stores, and the watchdog, which hardly ever acts, pays for the ordering on both sides.
type pulse struct {
	beats   uint32      // written by the worker alone
	suspect atomic.Bool // the worker must ask whether it is lost
	verdict sync.Mutex  // held while that is decided
	lost    atomic.Bool
}

const abandoned = 1 << 63

func (p *pulse) beat() {
	if race.Enabled {
		atomic.AddUint32(&p.beats, 1) // the detector knows no other ordering
	} else {
		p.beats++
	}
}

// isLost reports, to the worker, whether it has been abandoned.
func (p *pulse) isLost() bool {
	p.verdict.Lock()
	defer p.verdict.Unlock()
	return p.lost.Load()
}

// load returns the count, with the abandoned bit.
func (p *pulse) load() uint64 {
	n := uint64(atomic.LoadUint32(&p.beats))
	if p.lost.Load() {
		n |= abandoned
	}
	return n
}

// abandonAt abandons the worker if its count is still seen, and reports whether it did.
func (p *pulse) abandonAt(seen uint64) bool {
	p.verdict.Lock()
	defer p.verdict.Unlock()
	p.suspect.Store(true)
	// This stops the world, which is a fence on every thread: either the worker's last beat is
	// seen below, or the worker sees that it is suspect.
	runtime.ReadMemStats(new(runtime.MemStats))
	stuck := p.load() == seen
	if stuck {
		p.lost.Store(true)
	}
	p.suspect.Store(p.lost.Load())
	return stuck
}

// abandon gives up a worker that is known not to be running our code.
func (p *pulse) abandon() {
	p.lost.Store(true)
	p.suspect.Store(true)
}

// Enter starts the clock on a call into user code.
func (w *Worker) Enter() { w.pulse.beat() }

// Leave stops the clock. It does not return if the call was given up for hung.
func (w *Worker) Leave() {
	if w.pulse.beat(); w.pulse.suspect.Load() {
		w.exitIfLost()
	}
}

// Touch brackets any use of the Source from inside user code, which may have been given up for hung.
func (w *Worker) Touch() {
	if race.Enabled {
		atomic.AddUint32(&w.pulse.beats, 0) // what the worker has written is for the watchdog to see
	}
	if w.pulse.suspect.Load() {
		w.exitIfLost()
	}
}

//go:noinline
func (w *Worker) exitIfLost() {
	if w.pulse.isLost() {
		runtime.Goexit()
	}
}

// reclaim leaves the user code that has just unwound, and reports whether w is still ours.
func (w *Worker) reclaim() bool {
	if w.pulse.load()&1 == 1 {
		w.pulse.beat()
	}
	return !w.pulse.suspect.Load() || !w.pulse.isLost()
}
