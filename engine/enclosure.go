package engine

import (
	"github.com/hegel/hegel/internal/sched"
	"github.com/hegel/hegel/internal/stall"
)

// An enclosure is a world of one case's own: the scheduler's, or a bubble of virtual time. The case
// runs there on goroutines that end with it, while the search and its clocks stay outside.
type enclosure struct {
	// inside is the case's main goroutine, or nil. Outside the scheduler it still runs rounds.
	inside  *sched.Goroutine
	shares  []func(*sched.Goroutine) // by hand: each runs its lane
	stage   stage
	account *Account
}

// runInside carries the case on until its machine has finished, and then calls done.
func (r *Runner) runInside(g *sched.Goroutine, done func()) {
	main := r.main
	r.hostInside(g, main.token, func() {
		r.advance()
		r.phase, main.serial = finishing, 0
		r.machine.Finish()
		r.phase = leaving
		done()
	}, func(panicked any) bool { return r.unwound(main, panicked) })
}

// hostInside is to an enclosure what launch is to the process.
func (r *Runner) hostInside(g *sched.Goroutine, token *stall.Token, body func(), unwound func(panicked any) bool) {
	r.guard(token, body, func(panicked any) {
		if unwound(panicked) {
			g.Continue(func(g *sched.Goroutine) { r.hostInside(g, token, body, unwound) })
		}
	})
}

// raceInside runs the lanes of a round, each on a new goroutine.
func (r *Runner) raceInside() {
	for len(r.shares) < len(r.lanes) {
		w := r.hands[len(r.shares)]
		r.shares = append(r.shares, func(g *sched.Goroutine) {
			growStack(false)
			r.hostInside(g, w.token, func() { r.work(w) }, func(panicked any) bool { return r.laneUnwound(w, panicked) })
		})
	}
	main := r.main
	if r.Scheduled {
		r.beginStep(r.firstCall)
	}
	r.inside.Round(r.shares[:len(r.lanes)])
	main.Touch() // the round may have been given up for hung
	r.Perform(false)
	r.phase = joining
}

// abandonAll gives up the goroutines of an enclosed case, none of which is running our code, and
// leaves the rest of the case to the caller's. It needs the watchdog's lock.
func (r *Runner) abandonAll() {
	r.spent.Store(true)
	for _, w := range r.Workers() {
		w.pulse.load() // so that the race detector knows of what it wrote
		w.pulse.abandon()
	}
	r.replaceMain()
	if r.phase == racing {
		r.pending.Store(0)
		r.spliceDraws()
	}
	r.phase = finishing
}
