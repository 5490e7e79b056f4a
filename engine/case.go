package engine

import (
	"time"

	"github.com/hegel/hegel/internal/raw"
)

// MaxWorkers is the most workers in one round.
const MaxWorkers = 256

// A Config describes a machine and the shape of its cases.
type Config struct {
	Rules      []Rule
	Invariants []Invariant
	Steps      int

	Concurrent             bool
	MinWorkers, MaxWorkers int
	// Brief lets most Short cases be far shorter than Steps.
	Brief bool
	// Bubble, if set, gives each case a clock of its own, which moves only when all its goroutines
	// wait. It starts a job on such a clock; the scheduler has its own.
	Bubble func(Job)

	Timeout  time.Duration
	Deadline time.Time // when a call still running must be reported; zero for never
}

// A Rule is what the engine knows of one: how to choose it.
type Rule struct {
	Group  int // from 0
	Weight int // above 0
	// Extra is how many more times the first cases of a run call it, for each that its weight gives it.
	Extra int
	// A Guarded call is safe only if the calls beside it that are Relied on take effect as planned.
	Guarded, Relied bool
	Blocks          bool // it may rightly wait for another call
}

// An Invariant is what the engine knows of one: when to run it.
type Invariant struct{ Always bool }

// A Machine is the user's code as the engine sees it. Any method may panic, or end its goroutine
// through [Source.Reject]; the case then carries on in a new goroutine.
type Machine interface {
	// Setup makes the fresh machine of a new case.
	Setup()
	// Plan draws the arguments of c from the main worker, and reports whether c is enabled.
	Plan(c *Invocation) bool
	// Admit reports whether the planned calls are safe in every order, or else which to drop.
	Admit(round []Invocation) (drop int, ok bool)
	// Warm fetches what Invoke will need into the cache of the caller's processor, and runs no user code.
	Warm(c *Invocation)
	// Invoke runs c. Calls of a round run at once, each worker's on its own goroutine.
	// It may mark c Completed before it goes on to judge the results.
	Invoke(w *Worker, c *Invocation)
	// Take is Plan and then, if c is enabled, [Worker.Begin] and Invoke. It spares a lone call a dispatch.
	Take(w *Worker, c *Invocation) (enabled bool)
	// Join follows a round, whatever became of it.
	Join(round []Invocation)
	// Invariant runs invariant i.
	Invariant(i int)
	// NextState follows the invariants of a concurrent case, where several states may be possible.
	// It reports whether they must run again on another, and whether the one that failed is ruled out.
	NextState(failed bool) (again, excused bool)
	// Finish ends the case. It is called until it returns, and must get further each time.
	Finish()
}

// A Case says what to run next.
type Case struct {
	Seed uint64
	// Script, if set, is replayed, with every invariant after every step. Seed then varies only timing.
	Script Tape
	// Guide, if set, is followed loosely for the first steps of a case that is otherwise invented.
	Guide Tape
	// Raw says that Guide comes from [Decode], and that the case ends with it.
	Raw bool
	// Patience, if set, replaces the timeout: the case is expected to hang.
	Patience time.Duration
	// Hurry, if set, ends the case between two steps once it has rung.
	Hurry *Alarm
	// Timing says how rounds are run without the scheduler.
	Timing Timing
	// Crash leaves a panic unrecovered, so that a debugger stops at it.
	Crash bool

	// Short shapes an invented case for the scheduler, whether or not it runs there.
	Short bool
	// Scheduled runs the case under the scheduler, which follows Schedule or, without one, Seed.
	Scheduled bool
	// Wary has the scheduler spend real time on making sure that nothing outside the case is at work.
	Wary     bool
	Schedule *Schedule
}

// An Invocation is one call of a rule.
type Invocation struct {
	Frame      raw.Addr // its arguments and results, kept for the Machine
	Start, End int64    // by Runner.Clock, if Concurrent
	Serial     uint32
	Round      int32 // equal for the calls of one step
	Rule       int32
	Worker     uint8
	Status     Status
	Concurrent bool // it belongs to a round
	argChoices int32
}

// A Status says how far an Invocation got.
type Status uint8

const (
	Planning Status = iota // its arguments are being drawn
	Planned
	Running // after the case, this means that it never returned
	Unwound // by a panic or a fatal failure
	Rejected
	Completed
)

// A Result is the outcome of a case. Its slices are valid until the next case begins.
type Result struct {
	Failure  *Failure // nil if the case passed
	Tape     Tape
	Calls    []Invocation
	Steps    int
	Misfit   bool // the script no longer fits the machine
	Hurried  bool
	*Account // nil unless the case was scheduled
}

// A Tally counts what became of a rule's calls, over all cases.
type Tally struct{ Completed, Rejected int }
