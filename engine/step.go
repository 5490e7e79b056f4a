package engine

import "github.com/hegel/hegel/internal/race"

// EndAfter makes an invented case end, in the usual way, within n steps after the present one.
func (r *Runner) EndAfter(n int) { r.maxSteps = min(r.maxSteps, r.steps+1+n) }

// MaxMisses returns how many attempts in a row may make no step before a case is taken to have
// reached a state in which no rule is enabled.
func MaxMisses(rules int) int { return 100 + 10*rules }

// step takes steps until something other than a lone call is due.
func (r *Runner) step() {
	for r.phase == stepping {
		switch {
		case r.failed():
			r.phase = finishing
		case r.hurried() && r.burst == 0 && (r.steps < r.maxSteps || len(r.ahead) > 0):
			r.cutShort = true
			r.beginChecks(finalInvariants)
		case len(r.ahead) > 0 && (r.Script != nil || r.steps < r.maxSteps):
			r.followStep()
		case r.Script != nil:
			r.phase = finishing
		case r.burst > 0:
			r.burst--
			r.call(r.log(0, r.choose(&r.groups[r.group]), r.nextSerial()))
		case r.Raw || !r.mayStep():
			r.beginChecks(finalInvariants)
		case r.config.Concurrent:
			r.inventRound()
		default:
			r.stride()
		}
	}
}

// stride takes the steps of an invented sequential case for as long as each simply completes.
// It is the hot path, so it counts those itself, and leaves any other outcome to endLoneCall.
func (r *Runner) stride() {
	w, s := r.main, &r.all
	rule := r.choose(s)
	for {
		r.phase = calling
		c := r.log(0, rule, r.nextSerial())
		taken := r.machine.Take(w, c)
		if !taken || w.interrupted() || r.misses > 0 || race.Enabled || r.failed() {
			r.endLoneCall(c, taken)
			return
		}
		c.Status = Completed
		r.tallies[rule].Completed++
		r.attempts++
		r.steps++
		if r.phase = stepping; len(r.config.Invariants) > 0 {
			r.beginChecks(stepInvariants)
			r.check()
		}
		if r.steps >= r.maxSteps || r.failed() || r.Hurry.hasRung() {
			return
		}
		if s.left == 0 {
			r.renew(s)
		}
		rule = s.next(&r.dice)
	}
}

func (r *Runner) hurried() bool { return r.Hurry.hasRung() && r.steps > 0 }

func (r *Runner) mayStep() bool {
	return r.steps < r.maxSteps && (r.misses == 0 || r.misses < MaxMisses(len(r.config.Rules)))
}

func (r *Runner) nextSerial() uint32 {
	r.serial++
	return r.serial
}

func (r *Runner) followStep() {
	end := r.ahead.End(0)
	root, children, rest := &r.ahead[0], r.ahead[1:end], r.ahead[end:]
	switch {
	case root.Kind == Round && (!r.config.Concurrent || !severalWorkers(children)):
		r.ahead = r.ahead[1:] // its calls are replayed as steps of their own
	case root.Kind == Round:
		r.ahead = rest
		r.replayRound(children)
	case r.isCall(root):
		r.ahead = rest
		c := r.log(0, int32(root.Value), root.Label)
		r.follow(children)
		r.call(c)
		r.misfit = r.misfit || len(children) > 0 && r.main.chosen() == 0 // the rule has lost its arguments
	default:
		r.ahead = rest
	}
}

func (r *Runner) isCall(c *Choice) bool {
	return c.Kind == Call && within(c.Value, 0, int64(len(r.config.Rules)-1))
}

// log begins a call, on the tape and among the calls.
func (r *Runner) log(depth int, rule int32, serial uint32) *Invocation {
	w := r.main
	w.serial = serial
	w.restart(depth)
	w.record(Call, int64(rule), 0, 0, serial)
	w.depth++
	c := extend(&r.calls)
	c.Serial, c.Round, c.Rule, c.Start, c.End = serial, r.attempts, rule, 0, 0
	c.Worker, c.Status, c.Concurrent, c.argChoices = 0, Planning, false, 0
	return c
}

// call plans and runs a lone call on the main worker.
func (r *Runner) call(c *Invocation) {
	r.phase = calling
	r.endLoneCall(c, r.machine.Take(r.main, c))
}

func (r *Runner) endLoneCall(c *Invocation, taken bool) {
	if taken {
		r.settle(c, r.returned(r.main))
	} else {
		r.unplan()
	}
	r.endCall()
}

// plan logs a call of a round and draws its arguments, or returns nil if it is not enabled.
func (r *Runner) plan(depth int, rule int32, serial uint32, script Tape, worker uint8) *Invocation {
	c := r.log(depth, rule, serial)
	c.Worker, c.Concurrent, r.main.tape[r.main.start].Worker = worker, true, worker
	if r.follow(script); !r.machine.Plan(c) {
		r.unplan()
		return nil
	}
	c.argChoices = r.main.chosen()
	return c
}

// unplan forgets the call being planned. Nothing has changed, so it needs no place on the tape.
func (r *Runner) unplan() {
	last := len(r.calls) - 1
	r.tallies[r.calls[last].Rule].Rejected++
	r.calls, r.main.tape = r.calls[:last], r.main.tape[:r.main.start]
	r.misfit = r.misfit || r.Script != nil
}

// settle counts a call that has run.
func (r *Runner) settle(c *Invocation, status Status) {
	c.Status, r.touched = status, true
	if status == Rejected {
		r.tallies[c.Rule].Rejected++
	} else {
		r.tallies[c.Rule].Completed++
		r.moved = true
	}
}

func (r *Runner) callUnwound(rejected bool) {
	switch c := &r.calls[len(r.calls)-1]; {
	case c.Status == Planning && rejected:
		r.unplan()
	case c.Status == Planning:
	case c.Status == Completed: // its judge was cut short, and may no longer match the system
		r.Fail(&Failure{Cause: Void, Message: "the model rejected a call"})
		r.settle(c, Completed)
	case rejected:
		r.settle(c, Rejected)
	default:
		r.settle(c, Unwound)
	}
	r.endCall()
}

func (r *Runner) endCall() {
	r.phase = stepping
	if r.burst == 0 {
		r.endStep()
	}
}

// endStep counts a step if any of its calls completed, and starts the invariants that are due.
func (r *Runner) endStep() {
	moved, touched := r.moved, r.touched
	r.moved, r.touched = false, false
	r.phase = stepping
	r.attempts++
	r.noticeRaces()
	if moved {
		r.steps++
		r.misses = 0
	} else {
		r.misses++
	}
	switch {
	case len(r.config.Invariants) == 0 || r.failed():
	case r.Script != nil && touched: // a rejected call may have changed the state
		r.beginChecks(everyInvariant)
	case moved:
		r.beginChecks(stepInvariants)
		r.check()
	}
}
