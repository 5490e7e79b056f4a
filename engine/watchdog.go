package engine

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hegel/hegel/internal/stall"
)

// The watchdog is the goroutine that called Run. It samples the workers' pulses, and when one has
// stood still for too long, fails the case and lets it go on without that worker.
type watchdog struct {
	patience atomic.Int64 // the current Case's
	spent    atomic.Bool
	stranded atomic.Bool
	slowest  atomic.Int64

	watching   sync.Mutex      // guards the rest
	controlled bool            // the scheduler sees to hangs
	bubbled    chan<- struct{} // told when the case in a bubble is over
	watched    []watched
	snapshot   *stall.Snapshot // of the present stall
	lookedAt   time.Duration   // how long that stall had lasted then
}

type watched struct {
	*Worker
	pulse uint64
	still time.Duration
}

const (
	tick      = 10 * time.Millisecond
	quickTick = time.Millisecond // while a hang is expected
	// A stall is searched for a deadlock after lookAfter, and then ever less often.
	lookAfter = 50 * time.Millisecond
	// A case that has failed waits this long for a worker that is parked, probably on the one that
	// failed, and less long if it is parked on a lock.
	grace     = 50 * time.Millisecond
	lockGrace = 4 * time.Millisecond
)

// Spent reports whether a goroutine has been left stuck, so that the Runner can run no more cases.
func (r *Runner) Spent() bool { return r.spent.Load() }

// Slowest returns roughly how long the slowest call took, of those that returned.
func (r *Runner) Slowest() time.Duration { return time.Duration(r.slowest.Load()) }

func (r *Runner) watchAll() {
	r.watched = append(r.watched[:0], watched{Worker: r.main})
	for _, w := range r.hands {
		r.watched = append(r.watched, watched{Worker: w})
	}
}

func (r *Runner) watch() {
	timer := time.NewTimer(quickTick) // the first case has yet to say what it expects
	defer timer.Stop()
	for last := time.Now(); ; timer.Reset(r.interval()) {
		select {
		case <-r.done:
			return
		case <-timer.C:
		}
		now := time.Now()
		// Time in which the whole process stood still is nobody's hang.
		r.watching.Lock()
		if !r.controlled {
			r.sample(min(now.Sub(last), 20*tick))
		}
		r.watching.Unlock()
		last = now
	}
}

func (r *Runner) interval() time.Duration {
	if patience := time.Duration(r.patience.Load()); patience > 0 && patience < grace || r.failed() {
		return quickTick
	}
	return min(tick, max(r.config.Timeout/8, quickTick))
}

func (r *Runner) sample(elapsed time.Duration) {
	var busy []*watched
	var longest time.Duration
	allStill := true
	for i := range r.watched {
		w := &r.watched[i]
		pulse := w.Worker.pulse.load()
		if pulse&abandoned != 0 {
			continue
		}
		if pulse == w.pulse && pulse&1 == 1 {
			w.still += elapsed
		} else {
			r.slowest.Store(max(r.slowest.Load(), int64(w.still)))
			w.pulse, w.still = pulse, 0
		}
		if pulse&1 == 1 {
			busy = append(busy, w)
			longest, allStill = max(longest, w.still), allStill && w.still > 0
		}
	}
	// A worker that has not even begun its lane may yet release the others.
	allStill = allStill && len(busy) > 0 && len(busy) >= int(r.pending.Load())
	if !allStill {
		r.snapshot, r.lookedAt = nil, 0
	}
	if longest > 0 && (allStill || r.bubbled == nil) { // a bubble is given up whole
		r.judgeStall(busy, longest, allStill)
	}
}

func (r *Runner) judgeStall(busy []*watched, still time.Duration, allStill bool) {
	limit, deadline := r.config.Timeout, r.config.Deadline
	patience := time.Duration(r.patience.Load())
	if r.Spent() {
		limit = min(limit, time.Second) // Teardown is likely to meet the same hang
	}
	pause := lookAfter
	if patience > 0 {
		pause = tick
		limit = min(limit, max(patience, grace)) // a worker that is not parked may only lack a processor
	}
	switch {
	case still >= limit:
		r.giveUp(Hang, fmt.Sprintf("still running after %v", limit), busy, look(busy))
	case still >= time.Second && !deadline.IsZero() && time.Now().After(deadline):
		r.giveUp(Hang, fmt.Sprintf("still running after %v, as the test's deadline nears", still.Round(time.Second)), busy, look(busy))
	case !allStill:
	case r.failed() && (r.InRound() || r.Spent()):
		if still >= max(lockGrace, 2*r.lookedAt) {
			r.lookedAt = still
			if snapshot := look(busy); snapshot.Locked() || snapshot.Blocked() && still >= grace+2*r.Slowest() {
				r.giveUp(Hang, "", busy, snapshot)
			}
		}
	case patience > 0 && still >= max(patience, 2*r.lookedAt):
		r.lookedAt = still
		if snapshot := look(busy); snapshot.Blocked() {
			r.giveUp(Hang, fmt.Sprintf("still waiting after %v", patience), busy, snapshot)
		}
	case still >= r.lookedAt+max(pause, r.lookedAt/2):
		earlier, snapshot := r.snapshot, look(busy)
		r.snapshot, r.lookedAt = &snapshot, still
		if earlier != nil && stall.Deadlocked(*earlier, snapshot) {
			r.giveUp(Deadlock, "", busy, snapshot)
		}
	}
}

func look(busy []*watched) stall.Snapshot {
	tokens := make([]*stall.Token, len(busy))
	for i, w := range busy {
		tokens[i] = w.token
	}
	return stall.Look(tokens)
}

// giveUp fails the case and abandons the workers that still have not moved.
func (r *Runner) giveUp(cause Cause, message string, busy []*watched, snapshot stall.Snapshot) {
	f := &Failure{Cause: cause, Message: message, Others: snapshot.Others()}
	var lost []*Worker
	for i, w := range busy {
		if w.still > 0 && w.Worker.pulse.abandonAt(w.pulse) {
			state, frames := snapshot.Stack(i)
			f.Stuck = append(f.Stuck, Stuck{w.Serial(), state, frames, snapshot.Blocked()})
			lost = append(lost, w.Worker)
		}
	}
	if len(lost) == 0 {
		return
	}
	if r.bubbled != nil {
		r.leaveBubble(f, snapshot)
		return
	}
	r.spent.Store(true)
	r.Fail(f)
	r.snapshot, r.lookedAt = nil, 0
	if first := lost[0]; first.index <= 1 {
		r.replaceMain()
		if r.phase = finishing; first.index == 1 {
			r.phase = joining
		}
		r.launchMain()
	}
	for _, w := range lost {
		if w.index > 0 {
			r.leaveRound()
		}
	}
}

// replaceMain gives up the main worker, so that a new goroutine can carry the case on.
func (r *Runner) replaceMain() {
	old := r.main
	old.pulse.abandon()
	r.main = &Worker{token: new(stall.Token)}
	r.main.reset(r.Seed)
	r.main.tape = slices.Clone(old.tape)
	r.watched[0] = watched{Worker: r.main}
}
