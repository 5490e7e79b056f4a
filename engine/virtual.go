package engine

import (
	"runtime"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/sched"
	"github.com/hegel/hegel/internal/stall"
)

// A Job is the work of one bubble of virtual time. Its functions are called inside the bubble.
type Job struct {
	// Start starts the goroutines that do the work, one of which calls done.
	Start func(done func())
	// Stuck is called whenever every goroutine waits and no timer is left. It may start others.
	Stuck func(done func())
	// Dropped reports whether the work has been given up, so that the clock should stop.
	Dropped func() bool
}

func (c *Config) virtualTime() bool { return c.Bubble != nil }

// runInBubble runs the case that has just begun on virtual time, up to its ending.
func (r *Runner) runInBubble() {
	outside, over := r.main, make(chan struct{}, 1)
	r.watching.Lock()
	r.bubbled, r.main.token = over, new(stall.Token) // this goroutine bears the old one
	r.watching.Unlock()
	r.inside = new(sched.Goroutine)
	start := func(done func()) {
		go r.runInside(new(sched.Goroutine), func() {
			done()
			over <- struct{}{}
		})
	}
	r.config.Bubble(Job{
		Start: start,
		Stuck: func(done func()) {
			if r.failAsDeadlocked() {
				start(done)
			}
		},
		Dropped: r.stranded.Load,
	})
	<-over
	r.watching.Lock()
	r.bubbled, r.inside = nil, nil
	r.watching.Unlock()
	if r.main != outside {
		r.launchMain()
		runtime.Goexit() // this goroutine is known as the worker that was given up
	}
}

// failAsDeadlocked is called in a bubble whose goroutines all wait for one another.
// It reports whether the case is still there to be finished.
func (r *Runner) failAsDeadlocked() bool {
	r.watching.Lock()
	defer r.watching.Unlock()
	if r.Stranded() {
		return false
	}
	var busy []*watched
	for i := range r.watched {
		if pulse := r.watched[i].Worker.pulse.load(); pulse&1 == 1 && pulse&abandoned == 0 {
			busy = append(busy, &r.watched[i])
		}
	}
	snapshot := look(busy)
	f := &Failure{Cause: Deadlock, Others: snapshot.Others()}
	for i, w := range busy {
		state, frames := snapshot.Stack(i)
		f.Stuck = append(f.Stuck, Stuck{Serial: w.Serial(), State: state, Frames: frames, Parked: true})
	}
	r.Fail(f)
	r.abandonAll()
	return true
}

// Stranded reports whether the case has hung in a bubble that could not be entered again.
// Its machine must then be left alone, since to use a bubble's channel from outside is fatal.
func (r *Runner) Stranded() bool { return r.stranded.Load() }

// leaveBubble is the watchdog's way to end a case that has hung in real time.
func (r *Runner) leaveBubble(f *Failure, snapshot stall.Snapshot) {
	onLock := func(s Stuck) bool { return strings.Contains(s.State, "Mutex") }
	if f.Cause == Hang && slices.ContainsFunc(f.Stuck, onLock) && snapshot.SleepsInBubble() {
		f = &Failure{Cause: Misuse, Message: "virtual time stands still while a goroutine waits for a mutex, and here one does while another sleeps; " +
			"run concurrent machines with go tool hegel test, whose clock has no such limit, or do not sleep with the lock held"}
	}
	r.stranded.Store(true)
	r.Fail(f)
	r.abandonAll()
	r.bubbled <- struct{}{}
}
