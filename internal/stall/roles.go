package stall

import (
	"slices"
	"strings"
)

// A role says whether a goroutine could release a stuck worker.
type role int

const (
	actor   role = iota // runs user code, now or later
	dormant             // does nothing unless an actor moves first
	harness             // holds the machine, but only waits for the workers
)

// roles sorts the goroutines. One that is missing is an actor.
func (s Snapshot) roles() map[int]role {
	parents := s.parents()
	busy, above := map[int]bool{}, map[int]bool{}
	for _, g := range s.busy {
		busy[g.ID] = true
	}
	for _, g := range append([]Goroutine{s.all[0]}, s.busy...) {
		for _, id := range ancestors(parents, g.ID) {
			above[id] = true
		}
	}
	roles := map[int]role{}
	for i, g := range s.all {
		switch {
		case busy[g.ID]:
		case i == 0: // the watchdog
			roles[g.ID] = harness
		case g.awaitsSignal():
			roles[g.ID] = dormant
		case !parked(g.State): // even in hegel's code, it may be on its way to a call
		case above[g.ID] && (g.top().inHegel() || g.inTesting()): // the test and its parents
			roles[g.ID] = harness
		case len(g.tokens) > 0 && g.onlyHegel():
			// An idle worker. If it is another run's, that run's test is an actor.
			roles[g.ID] = harness
		case g.inTesting():
			roles[g.ID] = dormant
		}
	}
	return roles
}

var module = strings.TrimSuffix(thisPackage, "/internal/stall")

func (f Frame) inHegel() bool {
	return hasPrefix(f.Function, module+".", module+"/engine.", module+"/shrink.", module+"/internal/") &&
		!strings.HasSuffix(f.File, "_test.go")
}

// watchdog reports whether f, called by a timer, only ever ends a test.
func (f Frame) watchdog() bool {
	return hasPrefix(f.Function, "testing.") || f.inHegel() && hasPrefix(f.Function, module+".", module+"/engine.", thisPackage+".")
}

// plumbing reports whether f is merely a way to wait or to start a goroutine.
func (f Frame) plumbing() bool {
	return hasPrefix(f.Function, "runtime.", "sync.", "internal/sync.", "time.", "golang.org/x/sync/errgroup.")
}

// top returns the innermost frame that is not plumbing.
func (g Goroutine) top() Frame {
	for _, f := range g.Frames {
		if !f.plumbing() {
			return f
		}
	}
	return Frame{}
}

// onlyHegel reports whether g runs hegel's code and nobody else's.
func (g Goroutine) onlyHegel() bool {
	return g.top().inHegel() && !slices.ContainsFunc(g.Frames, func(f Frame) bool { return !f.inHegel() && !f.plumbing() })
}

// inTesting reports whether g waits for another test.
func (g Goroutine) inTesting() bool {
	return g.State == "chan receive" && hasPrefix(g.top().Function, "testing.")
}

// awaitsSignal reports whether g is the loop that passes signals to channels.
func (g Goroutine) awaitsSignal() bool { return g.top().Function == "os/signal.signal_recv" }
