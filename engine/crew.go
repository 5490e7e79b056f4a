package engine

import (
	"runtime"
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
	lanes   []lane // scratch

	line    barrier
	pace    pacer
	pending atomic.Int32 // hands yet to finish this round
	joined  gate
	closing bool
}

// A lane is one worker's share of a round.
type lane struct {
	at, end  int // its calls, as positions in the round
	rank, of int
	timing   random
	begun    bool
}

func (r *Runner) hire() {
	if !r.config.Concurrent {
		return
	}
	r.procs = min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	r.joined.init()
	r.hands = make([]*Worker, r.config.MaxWorkers)
	for i := range r.hands {
		w := &Worker{token: new(stall.Token), index: i + 1}
		w.gate.init()
		r.hands[i] = w
	}
	if !r.config.virtualTime() {
		r.hands[0].token = r.main.token
	}
}

// InRound reports whether the workers of a round are running.
func (r *Runner) InRound() bool { return r.pending.Load() > 0 }

// Met reports whether the latest round started as well as it could: false means that the machine
// was too busy to run two workers at once, so that passing says little.
func (r *Runner) Met() bool { return r.Scheduled || r.line.signal.Load() == together }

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
			r.lanes = append(r.lanes, lane{at: i, rank: len(r.lanes)})
		}
		r.lanes[len(r.lanes)-1].end = i + 1
	}
	n := len(r.lanes)
	// The first hands are the ones that surely overlap, so every lane must get its turn on them.
	for i := n - 1; i > 0; i-- {
		if j := r.dice.below(i + 1); !r.Scheduled {
			r.lanes[i], r.lanes[j] = r.lanes[j], r.lanes[i]
		}
	}
	if !r.Scheduled {
		r.pace.adapt(r.Met())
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
	for ; r.started < n-1; r.started++ {
		r.launchHand(r.hands[r.started+1])
	}
	for i := n - 1; i > 0; i-- {
		r.hands[i].gate.open()
	}
}

func (r *Runner) launchHand(w *Worker) {
	var pace *pacer
	working := false
	if w.index <= r.procs {
		pace = &r.pace
	}
	r.launch(w.token, func() {
		for {
			if !working {
				if w.gate.pass(pace); r.closing {
					return
				}
			}
			working = true
			r.work(w)
			working = false
		}
	}, func(panicked any) bool { return r.laneUnwound(w, panicked) })
}

// work runs what is left of w's lane.
func (r *Runner) work(w *Worker) {
	round := r.round()
	for ; w.at < w.end && !r.failed(); w.at++ {
		c, p := &round[w.at], &r.planned[w.at]
		p.drawer, p.drawFrom, p.drawTo = w, len(w.tape), len(w.tape)
		w.depth, w.start, w.serial, w.cursor = 2, len(w.tape), c.Serial, p.rest
		w.random = random(derive(r.Seed, uint64(c.Serial)))
		if r.Scheduled {
			if r.inside.Call(); r.failed() {
				break
			}
			c.Status = Running
		} else {
			c.Status = Running
			r.stagger(w) // as late as can be: the lines above fetch what another core wrote
		}
		c.Start = r.Clock()
		r.machine.Invoke(w, c)
		r.endLaneCall(w, r.returned(w))
	}
	r.leaveRound()
}

// The longest delays, in cycles, of a worker's first call and of its later ones. No one offset suits
// every race, and zero is about the worst: the worker that planned the round has it in its cache,
// and is hundreds of cycles ahead.
var (
	firstDelays = [8]uint64{0, 256, 1024, 1024, 1024, 2048, 2048, 8192}
	laterDelays = [8]uint64{0, 0, 0, 0, 64, 256, 1024, 2048}
)

// stagger lines a worker's first call up with the others', and shifts each call a little.
func (r *Runner) stagger(w *Worker) {
	bits, delays := w.timing.bits(), &laterDelays
	if !w.begun {
		w.begun, delays = true, &firstDelays
		r.line.cross(&r.pace)
	}
	if w.of > r.procs && bits&7 == 0 {
		r.pace.yield() // others are waiting for a processor
	} else if r.procs > 1 {
		idle(int(bits >> 32 * delays[bits>>3&7] >> 32))
	}
}

func (r *Runner) endLaneCall(w *Worker, status Status) {
	c := &r.round()[w.at]
	c.Status, c.End = status, r.Clock()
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

func (r *Runner) await() { r.joined.pass(&r.pace) }

func (r *Runner) dismiss() {
	r.closing = true
	for i := range r.started {
		r.hands[i+1].gate.open()
	}
}

// Workers returns the main worker and then the others, in the order of their Index.
func (r *Runner) Workers() []*Worker { return append([]*Worker{r.main}, r.hands...) }
