package engine

import (
	"iter"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hegel/hegel/internal/race"
	"github.com/hegel/hegel/internal/stall"
)

// A Runner runs cases of one machine, one after another, reusing its memory.
type Runner struct {
	config  Config
	machine Machine
	main    *Worker
	all     swarm   // chooses among all rules
	groups  []swarm // choose within one group
	tallies []Tally

	failure  atomic.Pointer[Failure]
	crash    atomic.Bool // the current Case's
	calls    []Invocation
	result   Result
	borrowed *logs
	progress
	planner
	crew
	enclosure

	next       func(*Result) (Case, bool)
	done       chan struct{}
	again      chan struct{} // to the main goroutine, which keeps its grown stack from Run to Run
	goroutines errgroup.Group
	watchdog
}

// progress is the place that a case has reached. It is kept here, not on a stack,
// because the goroutine that runs the case can end at any call.
type progress struct {
	Case
	ahead    Tape // the steps of its script or guide that are yet to be taken
	phase    phase
	dice     random // decides what is not on the tape: rules to try, timing
	sampling random // apart from dice, so that adding an invariant changes no call
	serial   uint32
	attempts int32 // at steps
	misfit   bool
	cutShort bool
	races    int

	brief              bool // a short scheduled case
	workers, handsUsed int  // drawn for this case; so far given a lane in it

	steps, maxSteps int
	fillSteps       int  // steps to take with one worker before the first round
	misses          int  // attempts in a row that made no step
	burst           int  // lone calls left in this step
	group           int  // of this step
	moved, touched  bool // in this step a call completed; a call ran at all

	checks checks
}

type phase uint8

const (
	between phase = iota // cases
	settingUp
	stepping
	calling  // a lone call
	planning // a round
	racing   // the main goroutine runs its share of a round
	joining
	judging // the round
	checking
	finishing
	leaving // an enclosure
)

// NewRunner returns a Runner for the machine that build makes, which may keep the Runner.
func NewRunner(config Config, build func(*Runner) Machine) *Runner {
	r := &Runner{
		config:  config,
		main:    &Worker{token: new(stall.Token)},
		tallies: make([]Tally, len(config.Rules)),
		done:    make(chan struct{}, 1),
	}
	r.borrowLogs()
	r.all, r.groups = newSwarms(config)
	r.hire()
	r.machine = build(r)
	return r
}

// Main returns the worker that runs everything but the calls of rounds.
func (r *Runner) Main() *Worker { return r.main }

// Calls returns the calls of the current case so far.
func (r *Runner) Calls() []Invocation { return r.calls }

// Replaying reports whether the current case follows a script.
func (r *Runner) Replaying() bool { return r.Script != nil }

// TakeTallies yields the count for each rule since it was last called.
func (r *Runner) TakeTallies() iter.Seq2[int, Tally] {
	return func(yield func(int, Tally) bool) {
		for i := range r.tallies {
			t := r.tallies[i]
			if r.tallies[i] = (Tally{}); !yield(i, t) {
				return
			}
		}
	}
}

// Run runs cases for as long as next supplies them. It passes next the result of the case before,
// at first nil. The calling goroutine only watches for hangs.
//
// A case that leaves a goroutine stuck spends the Runner: next sees its result, and Run returns.
func (r *Runner) Run(next func(last *Result) (Case, bool)) {
	r.next, r.phase = next, between
	r.result = Result{}
	r.watchAll()
	if r.again == nil {
		r.again = make(chan struct{}, 1)
		r.launchMain()
	} else {
		r.again <- struct{}{}
	}
	r.watch()
}

// Close ends the Runner's goroutines, and waits for them unless some are stuck in user code.
func (r *Runner) Close() {
	r.dismiss()
	if r.again != nil {
		close(r.again)
	}
	if !r.Spent() {
		_ = r.goroutines.Wait() // they return no errors
		r.returnLogs()
	}
}

func (r *Runner) launchMain() {
	main := r.main
	r.launch(main.token, r.loop, func(panicked any) bool { return r.unwound(main, panicked) })
}

func (r *Runner) loop() {
	for {
		if r.phase != between {
			r.advance()
			r.finish()
		} else if !r.begin() {
			r.done <- struct{}{}
			if _, open := <-r.again; !open {
				return
			}
		}
	}
}

// advance runs the case until only its ending is left.
func (r *Runner) advance() {
	for {
		switch r.phase {
		case settingUp:
			r.machine.Setup()
			r.misfit = r.main.misfit
			r.beginChecks(everyInvariant)
		case stepping:
			r.step()
		case planning:
			r.planRound()
		case racing, joining:
			r.runRound()
		case checking:
			r.check()
		default:
			return
		}
	}
}

func (r *Runner) begin() bool {
	var last *Result
	if r.result.Tape != nil {
		last = &r.result
	}
	c, ok := r.next(last)
	if !ok || r.Spent() {
		return false
	}
	r.progress = progress{}
	r.Case, r.phase, r.races = c, settingUp, race.Errors()
	r.dice = random(derive(c.Seed, 0))
	r.sampling = ^r.dice
	r.calls = r.calls[:0]
	if c.Patience != time.Duration(r.patience.Load()) || c.Crash != r.crash.Load() {
		r.patience.Store(int64(c.Patience))
		r.crash.Store(c.Crash)
	}
	w := r.main
	w.reset(c.Seed)
	w.serial = 0
	if r.ahead = c.Script; c.Script == nil {
		r.ahead, r.serial = c.Guide, lastSerial(c.Guide)
		r.shape()
	}
	var setup Tape
	if len(r.ahead) > 0 && r.ahead[0].Kind == Setup {
		end := r.ahead.End(0)
		setup, r.ahead = r.ahead[1:end], r.ahead[end:]
	}
	r.open(Setup, 0, 0, 0, setup)
	r.account = nil
	if c.Scheduled {
		r.runScheduled()
	} else if r.config.virtualTime() {
		r.runInBubble()
	}
	return true
}

// open starts a span of the main tape at the given depth, whose children follow script in a replay.
func (r *Runner) open(kind Kind, depth int, rule int32, serial uint32, script Tape) {
	r.main.restart(depth)
	r.main.open(kind, int64(rule), 0, 0, serial)
	r.follow(script)
}

// follow makes the children of the span just opened follow script, as closely as the case asks.
func (r *Runner) follow(script Tape) {
	switch w := r.main; {
	case script == nil && r.Script == nil:
	case r.Script != nil:
		w.Follow(script)
	case r.Raw:
		w.follow(script, w.depth, decoding)
	default:
		w.follow(script, w.depth, recalling)
		w.recalledAt = 0 // until the call ends
	}
}

func (r *Runner) finish() {
	r.phase = finishing
	r.main.serial = 0
	r.machine.Finish()
	r.noticeRaces()
	out := &r.result
	out.Tape, out.Calls, out.Steps = r.main.tape, r.calls, r.steps
	out.Misfit, out.Hurried, out.Account = r.misfit || r.main.misfit, r.cutShort, r.account
	if out.Failure = r.Failure(); out.Failure != nil { // one that comes later fails the next case
		r.failure.Store(nil)
	}
	r.phase = between
}

func (r *Runner) noticeRaces() {
	if race.Enabled && race.Errors() != r.races {
		r.Fail(&Failure{Cause: Race})
	}
}

// unwound picks up the case after user code has ended the goroutine that was running it.
func (r *Runner) unwound(main *Worker, panicked any) bool {
	if !main.reclaim() {
		return false
	}
	if r.Perform(false); main.racing {
		return r.laneUnwound(r.hands[0], panicked)
	}
	if r.phase == between {
		panic(panicked) // no user code runs there
	}
	r.resume(r.explain(main, panicked))
	return true
}

// resume moves on from whatever the main worker was doing when it was rejected, or else failed.
func (r *Runner) resume(rejected bool) {
	switch r.phase {
	case settingUp:
		r.Fail(&Failure{Cause: Refused})
		r.phase = finishing
	case calling:
		r.callUnwound(rejected)
	case planning:
		r.planUnwound(rejected)
	case judging:
		r.Fail(&Failure{Cause: Void, Message: "the model rejected a call"})
	}
}
