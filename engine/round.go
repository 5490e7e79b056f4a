package engine

import "slices"

// maxCalls is the most calls that a worker makes in one round.
const maxCalls = 5

// A planner holds a round while it is planned, at the join, with every worker parked.
type planner struct {
	wanted    []wanted
	planned   []planned // parallel to the round's calls
	firstCall int       // where the round begins in the log
	firstSpan int       // and on the tape
	scratch   Tape
	plot      plot
	mayBlock  bool    // some rule Blocks
	caseMix   [2]*mix // put aside while the round has its own
}

// wanted is a call that is yet to be planned.
type wanted struct {
	rule   int32
	serial uint32
	worker uint8
	place  uint8 // among its worker's calls
	script Tape
}

// planned says where a call's choices are until the join puts them together.
type planned struct {
	from, to         int // its arguments, on the main tape
	place            uint8
	drawer           *Worker
	drawFrom, drawTo int    // what it drew, on the drawer's
	rest             cursor // what it will draw, in a replay
}

func severalWorkers(calls Tape) bool {
	first := slices.IndexFunc(calls, func(c Choice) bool { return c.Kind == Call })
	return first >= 0 && slices.ContainsFunc(calls, func(c Choice) bool {
		return c.Kind == Call && c.Worker != calls[first].Worker
	})
}

func (r *Runner) replayRound(calls Tape) {
	r.wanted, r.plot = r.wanted[:0], plot{}
	for i := 0; i < len(calls); i = calls.End(i) {
		c := &calls[i]
		if !r.isCall(c) {
			continue
		}
		if len(r.wanted) == 0 {
			r.group = r.config.Rules[c.Value].Group
		}
		if r.config.Rules[c.Value].Group != r.group || int(c.Worker) >= len(r.hands) {
			r.misfit = true
			continue
		}
		r.wanted = append(r.wanted, wanted{rule: int32(c.Value), serial: c.Label, worker: c.Worker, script: calls[i+1 : calls.End(i)]})
	}
	slices.SortStableFunc(r.wanted, func(a, b wanted) int { return int(a.worker) - int(b.worker) })
	r.beginRound()
}

// contention is the mix of a round whose calls mostly share their keys, as calls that race do.
var contention = [2]*mix{crowded, crowded}

func (r *Runner) beginRound() {
	if r.caseMix = r.main.blend; r.dice.below(2) == 0 {
		r.main.blend = contention
	}
	slices.Reverse(r.wanted) // planRound takes them from the end
	r.phase, r.planned = planning, r.planned[:0]
	r.firstCall, r.firstSpan = len(r.calls), len(r.main.tape)
	r.open(Round, 0, 0, 0, nil)
}

func (r *Runner) round() []Invocation { return r.calls[r.firstCall:] }

// planRound draws the arguments of the wanted calls, and drops calls until the rest are safe.
func (r *Runner) planRound() {
	w := r.main
	for len(r.wanted) > 0 {
		want := r.wanted[len(r.wanted)-1]
		r.wanted = r.wanted[:len(r.wanted)-1]
		borrowed := r.borrow(want)
		if borrowed != nil {
			want.script = borrowed
		}
		if c := r.plan(1, want.rule, want.serial, want.script, want.worker); c != nil {
			if borrowed != nil {
				w.cursor = cursor{} // none of it is for what the call draws
			}
			c.Status = Planned
			r.planned = append(r.planned, planned{from: w.start, to: len(w.tape), place: want.place, rest: w.cursor})
		}
	}
	w.serial, w.blend = 0, r.caseMix
	for len(r.planned) > 0 {
		drop, ok := r.machine.Admit(r.round())
		if ok {
			r.release()
			return
		}
		r.tallies[r.round()[drop].Rule].Rejected++
		r.calls = slices.Delete(r.calls, r.firstCall+drop, r.firstCall+drop+1)
		r.planned = slices.Delete(r.planned, drop, drop+1)
		r.misfit = r.misfit || r.Script != nil
	}
	w.tape = w.tape[:r.firstSpan]
	r.endStep()
}

func (r *Runner) planUnwound(rejected bool) {
	if rejected && len(r.round()) > len(r.planned) {
		r.unplan()
		return
	}
	r.Fail(&Failure{Cause: Void, Message: "the model rejected a call"})
	r.phase = finishing
}

// runRound runs the main goroutine's share of a round, waits for the others, and has it judged.
func (r *Runner) runRound() {
	if r.phase == racing && r.inside != nil {
		r.raceInside()
	} else if r.phase == racing {
		r.main.racing = true
		r.work(r.hands[0])
		r.main.racing = false
		r.phase = joining
	}
	r.await()
	r.phase = judging
	r.spliceDraws()
	round := r.round()
	for i := range round {
		if c := &round[i]; c.Status > Running {
			r.settle(c, c.Status)
		}
	}
	r.observe(round)
	r.noticeRaces()
	r.machine.Join(round)
	r.endStep()
}

// spliceDraws rewrites the round on the main tape, with what each call drew after its arguments.
func (r *Runner) spliceDraws() {
	w := r.main
	r.scratch = r.scratch[:0]
	for i := range r.planned {
		p := &r.planned[i]
		r.scratch = append(r.scratch, w.tape[p.from:p.to]...)
		if d := p.drawer; d != nil {
			if r.round()[i].Status == Running {
				p.drawTo = len(d.tape)
			}
			r.scratch = append(r.scratch, d.tape[p.drawFrom:p.drawTo]...)
			r.misfit = r.misfit || d.misfit
		}
	}
	w.tape = append(w.tape[:r.firstSpan+1], r.scratch...)
}
