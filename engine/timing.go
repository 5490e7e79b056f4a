package engine

import "github.com/hegel/hegel/internal/cpu"

// Times here are nanoseconds of [cpu.RealTime]. Workers keep time with one another by that clock
// alone, which is no synchronisation.

// A Timing says how often the rounds of a case have a worker interrupted.
type Timing uint8

const (
	Mixed         Timing = iota // now and then
	Uninterrupted               // never
	Interrupted                 // always
)

// A cue says when a worker makes the calls of its lane, counting from the start of the round.
type cue struct {
	first  int64 // when the first call is due
	period int64 // from one call to the next; they follow at once if that is too short
	spread int64 // the most that a call is put off, at random
	early  int   // calls that do not wait for first
	pause  int64 // if set, the worker is interrupted then
	yields bool  // it gives its processor away before some calls
}

// A conductor gives the workers their cues. No one timing suits every race, so each round has its own.
type conductor struct {
	typical int64 // how long a call takes
	rounds  int
	interrupter
}

const (
	quickestReading = 4 // of the clock
	shortestCall    = 32
	// Longer calls overlap with no help, and may need the processors that waiting would take.
	longestCall = 2000

	// An interruption costs as much as several rounds, so it is for races that have proved hard:
	// one round in 16 more has one after each stretch of rounds, up to interruptShare.
	quietRounds = 2048

	// Rounds in 16:
	interruptShare = 3
	stepShare      = 8
	yieldShare     = 4
)

// spreads are in halves of a call.
var spreads = [...]int64{0, 0, 0, 1, 1, 2, 4, 8}

// observe learns from the round that has just ended.
func (c *conductor) observe(round []Invocation) {
	if call := &round[c.rounds%len(round)]; call.Status == Completed {
		took := min(call.End-call.Start, 3*c.typical, longestCall)
		c.typical = max(c.typical+(took-c.typical)/8, shortestCall)
	}
}

// conduct gives each lane its cue.
func (c *conductor) conduct(lanes []lane, procs int, timing Timing, dice random) {
	c.rounds++
	yields := procs == 1 || len(lanes) > procs && dice.chance(yieldShare)
	for i := range lanes {
		lanes[i].yields = yields
	}
	spread := c.typical * spreads[dice.below(len(spreads))] / 2
	share := min(c.rounds/quietRounds, interruptShare)
	if len(lanes) > procs {
		share *= 2 // only so can they all be inside calls at once
	}
	switch interrupt := timing == Interrupted || timing == Mixed && dice.chance(share); {
	case min(procs, len(lanes)) == 1:
	case interrupt && c.timer != nil:
		c.aim(lanes, c.typical, &dice)
	case dice.chance(stepShare): // in step, so that every call meets one
		for i := range lanes {
			lanes[i].period, lanes[i].spread = c.typical*3/2+spread, spread
		}
	default: // as fast as they can, so that one call may span several
		for i := range lanes {
			lanes[i].first = int64(dice.below(int(2*spread + 1)))
		}
	}
}

// takeMark readies w's lane, and holds w until the round starts.
func (r *Runner) takeMark(w *Worker) {
	w.begun = true
	for i := w.at; i < w.end; i++ { // fetch now what another processor wrote
		c := &r.round()[i]
		c.Start, r.planned[i].drawFrom, r.planned[i].drawTo = 0, 0, 0
		r.machine.Warm(c)
	}
	var start int64
	if w.index <= r.procs || r.procs == 1 {
		start = r.line.cross(&r.pace)
	} else {
		start = r.line.follow(&r.pace)
	}
	if w.due = start + w.first; w.pause > 0 {
		r.arm(start + w.pause)
	}
}

// awaitCue holds w until its next call is due, and returns the time.
func (r *Runner) awaitCue(w *Worker) int64 {
	bits := w.timing.bits()
	if w.yields && bits&3 == 0 {
		r.pace.yield() // others are waiting for a processor
		w.now = 0
	}
	now := w.now // the end of the call before will do, and reading the clock would part the two
	if now == 0 {
		now = cpu.RealTime()
	}
	if w.early--; w.early >= 0 {
		return now
	}
	due := w.due + int64(bits>>32*uint64(w.spread)>>32)
	if w.due += w.period; w.pause > 0 {
		return r.waitWatching(now, due)
	}
	// Some systems' clocks move once in a millisecond, and there the count of readings ends the wait.
	for left := (due - now) / quickestReading; now < due && left >= 0; left-- {
		now = cpu.RealTime()
	}
	return now
}
