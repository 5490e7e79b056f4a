package engine

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/hegel/hegel/internal/cpu"
	"github.com/hegel/hegel/internal/stall"
)

// A crew is the workers that run rounds. They last from case to case and start each round from a
// spin barrier: fresh goroutines would rarely overlap at all.
//
// Between that barrier and the end of a worker's last call, workers share no synchronisation,
// which would hide races from the detector.
type crew struct {
	hands   []*Worker // hands[0] runs on the main goroutine
	started int       // hands, but for the first, that have a goroutine
	procs   int
	standby *Worker // the first hand with no processor of its own, or nil
	lanes   []lane  // scratch

	line barrier
	pace pacer
	conductor

	_       [cpu.CacheLine]byte // a hand that finishes must not take the lines above from the others
	pending atomic.Int32        // hands yet to finish this round
	joined  gate
	closing bool
}

// A lane is one worker's share of a round.
type lane struct {
	from, at, end int // its calls and the next of them, as positions in the round
	rank, of      int
	timing        random
	begun         bool
	cue
	due, now int64 // when its next call is due; when the last ended, if that was just now
}

func (r *Runner) hire() {
	if !r.config.Concurrent {
		return
	}
	r.procs = min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	r.mayBlock = slices.ContainsFunc(r.config.Rules, func(rule Rule) bool { return rule.Blocks })
	r.joined.init()
	if r.typical = 4 * shortestCall; r.procs > 1 {
		r.timer = cpu.NewTimer()
	}
	r.hands = make([]*Worker, r.config.MaxWorkers)
	for i := range r.hands {
		w := &Worker{token: new(stall.Token), index: i + 1}
		w.gate.init()
		r.hands[i] = w
	}
	if 1 < r.procs && r.procs < len(r.hands) {
		r.standby = r.hands[r.procs]
	}
	if !r.config.virtualTime() {
		r.hands[0].token = r.main.token
	}
}

// InRound reports whether the workers of a round are running.
func (r *Runner) InRound() bool { return r.pending.Load() > 0 }

// Met reports whether the latest round started as well as it could: false means that the machine
// was too busy to run two workers at once, so that passing says little.
func (r *Runner) Met() bool { return r.Scheduled || r.line.met() }

// Clock returns the time by which the calls of a round are measured.
// It is real, whatever clock the case sees, or else the scheduler's count of its readings.
func (r *Runner) Clock() int64 {
	if r.Scheduled {
		return r.inside.Now()
	}
	return cpu.RealTime()
}

// release deals the planned round out to the hands and starts them.
func (r *Runner) release() {
	round := r.round()
	r.lanes = r.lanes[:0]
	for i := range round {
		if i == 0 || round[i].Worker != round[i-1].Worker {
			r.lanes = append(r.lanes, lane{from: i, at: i, rank: len(r.lanes)})
		}
		r.lanes[len(r.lanes)-1].end = i + 1
	}
	n := len(r.lanes)
	// The first hands are the ones that surely overlap, so every lane must get its turn on them.
	for i := n - 1; i > 0; i-- {
		if j := r.dice.below(i + 1); !r.Scheduled && !r.plot.wakeUp {
			r.lanes[i], r.lanes[j] = r.lanes[j], r.lanes[i]
		}
	}
	// Timing has dice of its own, so that the calls to come do not depend on it.
	if dice := random(r.dice.bits()); !r.Scheduled {
		r.pace.adapt(r.Met())
		r.conduct(r.lanes, r.procs, r.Timing, dice)
	}
	r.line.reset(min(n, r.procs))
	r.pending.Store(int32(n))
	for i, l := range r.lanes {
		w := r.hands[i]
		if i >= r.handsUsed {
			w.reset(derive(r.Seed, 1))
			r.handsUsed = i + 1
		}
		l.of, l.timing = n, random(r.dice.bits())
		w.lane = l
	}
	if r.phase = racing; r.inside != nil {
		return // each round has goroutines of its own
	}
	needed := n
	if n == r.procs && r.standby != nil {
		needed++
		r.standby.gate.rouse()
	}
	for ; r.started < needed-1; r.started++ {
		r.launchHand(r.hands[r.started+1])
	}
	for i := n - 1; i > 0; i-- {
		r.hands[i].gate.open()
	}
}

func (r *Runner) launchHand(w *Worker) {
	working := false
	r.launch(w.token, func() {
		for {
			if !working {
				if r.rest(w); r.closing {
					return
				}
			}
			working = true
			r.work(w)
			working = false
		}
	}, func(panicked any) bool { return r.laneUnwound(w, panicked) })
}

// rest waits for w's next lane. Only hands that have a processor spin, and one more, which stands
// by: when a call blocks it takes that processor, whose thread would otherwise sleep and be slow to wake.
func (r *Runner) rest(w *Worker) {
	for passed := false; !passed; passed = w.gate.pass() {
		if w.index <= r.procs {
			r.pace.spin(spinFor, w.gate.opensSoon)
		} else if w == r.standby {
			r.pace.spin(standbyFor, w.gate.isOpen)
		}
	}
}

// work runs what is left of w's lane.
func (r *Runner) work(w *Worker) {
	round := r.round()
	if !w.begun && !r.Scheduled {
		r.takeMark(w)
	}
	for ; w.at < w.end && !r.failed(); w.at++ {
		c, p := &round[w.at], &r.planned[w.at]
		p.drawer, p.drawFrom, p.drawTo = w, len(w.tape), len(w.tape)
		w.depth, w.start, w.serial, w.cursor = 2, len(w.tape), c.Serial, p.rest
		w.random = random(derive(r.Seed, uint64(c.Serial)))
		if r.Scheduled {
			if r.inside.Call(); r.failed() {
				break
			}
			c.Status, c.Start = Running, r.Clock()
		} else {
			c.Status = Running
			c.Start = r.awaitCue(w)
		}
		r.machine.Invoke(w, c)
		r.endLaneCall(w, r.returned(w))
	}
	if w.pause > 0 && !r.failed() {
		r.awaitInterruption(round[w.from:w.end], r.typical)
	}
	r.leaveRound()
}

func (r *Runner) endLaneCall(w *Worker, status Status) {
	c := &r.round()[w.at]
	w.now = r.Clock()
	c.Status, c.End = status, w.now
	r.planned[w.at].drawTo = len(w.tape)
	if status == Rejected && r.isReliedOn(w.at) {
		r.Fail(&Failure{Cause: Void, Message: "a rule with a model method was rejected during a round, beside a call whose Pre_ or Ready_ counted on it; move that condition into a Pre_ on the model"})
	}
}

func (r *Runner) isReliedOn(at int) bool {
	round := r.round()
	for i := range round {
		if i != at && r.config.Rules[round[i].Rule].Guarded {
			return r.config.Rules[round[at].Rule].Relied
		}
	}
	return false
}

func (r *Runner) laneUnwound(w *Worker, panicked any) bool {
	if !w.reclaim() {
		return false
	}
	status := Unwound
	if r.explain(w, panicked) {
		status = Rejected
	}
	r.endLaneCall(w, status)
	w.at++
	return true
}

func (r *Runner) leaveRound() {
	if r.pending.Add(-1) == 0 {
		r.joined.open()
	}
}

func (r *Runner) await() {
	r.pace.spin(spinFor, r.joined.opensSoon)
	r.joined.pass()
}

func (r *Runner) dismiss() {
	if r.closing = true; r.timer != nil {
		r.timer.Close()
		r.timer = nil
	}
	for i := range r.started {
		r.hands[i+1].gate.open()
	}
}

// Workers returns the main worker and then the others, in the order of their Index.
func (r *Runner) Workers() []*Worker { return append([]*Worker{r.main}, r.hands...) }
