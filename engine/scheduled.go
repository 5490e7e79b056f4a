package engine

import (
	"fmt"
	"runtime"
	"time"

	"github.com/hegel/hegel/internal/sched"
)

// An Account is what the scheduler has to say of a case.
type Account struct {
	// Escape, if set, says why the case could not be scheduled. It then has no verdict.
	Escape string
	// Schedule and Story are set if the case failed or had a script.
	Schedule *Schedule
	Story    Story
	// Trace is equal for two runs that went the same way.
	Trace uint64
	// Calls counts those in rounds, and Points the scheduling points inside them.
	Calls, Points int
	// Leaked counts the goroutines that the case has left behind for good.
	Leaked int
}

// KeepsTimes ends the reason for an escape that comes of one case's clock starting behind another's.
const KeepsTimes = "it keeps times from one case to the next"

// wariness is the real time that a Wary case allows for goroutines outside it.
const wariness = 100 * time.Millisecond

// Perform says whether the main goroutine is running the system, as opposed to code that plans or
// judges, which must be no part of the schedule.
func (r *Runner) Perform(on bool) {
	if r.Scheduled {
		sched.Quiet(!on)
	}
}

// A stagedMachine tells the scheduler where the steps of its Machine begin.
type stagedMachine struct {
	Machine
	r *Runner
}

func (m stagedMachine) Take(w *Worker, c *Invocation) bool {
	if !m.Plan(c) {
		return false
	}
	w.Begin(c)
	m.r.beginStep(len(m.r.calls) - 1)
	m.Invoke(w, c)
	m.r.Perform(false)
	return true
}

func (m stagedMachine) Finish() {
	if s := m.r.stage.firstCalls; len(s) == 0 || s[len(s)-1] >= 0 {
		m.r.beginStep(-1)
	}
	m.r.Perform(false)
	m.Machine.Finish()
}

// runScheduled runs the case that has just begun under the scheduler, up to its ending.
func (r *Runner) runScheduled() {
	outside, plain := r.main, r.machine
	r.watching.Lock()
	r.controlled = true
	r.watching.Unlock()
	r.stage.reset(r.Schedule)
	r.machine = stagedMachine{plain, r}
	config := r.schedulerConfig()
	result := sched.Run(config, func(g *sched.Goroutine) {
		growStack(false)
		r.inside = g
		r.followDecisions(0, sched.Position{})
		r.Perform(false)
		r.runInside(g, func() {})
	})

	r.watching.Lock()
	if result.Abandoned || r.phase != leaving {
		r.abandonAll()
	}
	r.controlled, r.inside, r.machine = false, nil, plain
	r.watching.Unlock()
	r.judgeScheduled(&config, &result)
	if r.main != outside {
		r.launchMain()
		runtime.Goexit() // this goroutine is known as the worker that was given up
	}
}

func (r *Runner) schedulerConfig() sched.Config {
	c := sched.Config{Seed: r.Seed, Story: r.Script != nil, ExactClock: r.config.virtualTime(), Timeout: r.config.Timeout}
	if r.Schedule != nil {
		c.Strategy, c.Start = sched.Replay, r.Schedule.Start()
	}
	if !r.config.virtualTime() {
		c.MaxWait = r.config.Timeout
	}
	if r.Wary {
		c.Patience = wariness
	}
	if deadline := r.config.Deadline; !deadline.IsZero() {
		c.Timeout = min(c.Timeout, max(time.Until(deadline)/2, time.Second))
	}
	return c
}

// judgeScheduled turns the scheduler's verdict into a failure and an account.
func (r *Runner) judgeScheduled(config *sched.Config, result *sched.Result) {
	r.account = &Account{Trace: result.Trace, Calls: result.Calls, Points: result.Points, Leaked: result.Leaked}
	last := len(result.Schedule) - 1
	switch result.Verdict {
	case sched.Completed:
	case sched.Deadlock:
		r.Fail(&Failure{Cause: Deadlock, Waits: r.waits(last, result.Waits)})
	case sched.Overdue:
		r.Fail(&Failure{Cause: Hang, Waits: r.waits(last, result.Waits),
			Message: fmt.Sprintf("still waiting after %v on the scheduler's clock", r.config.Timeout)})
	case sched.MapRace:
		r.Fail(r.mapRace(last, result.Race))
	case sched.Panicked:
		if r.Crash {
			panic(result.Panic.Value)
		}
		r.Fail(&Failure{Cause: Panic, Value: result.Panic.Value, Stack: result.Panic.Stack,
			Started: result.Panic.Goroutine >= sched.FirstStarted, Serial: r.lastCallOf(last, result.Panic.Goroutine)})
	case sched.PointLimit:
		reason := "a step passed millions of scheduling points without ending"
		if result.Clock.Rewound {
			reason += ", perhaps as " + KeepsTimes
		}
		r.escape(reason)
		return
	case sched.Uncontrolled:
		r.escape(result.Reason)
		return
	}
	if r.noticeRaces(); r.failed() || r.Script != nil {
		r.account.Schedule, r.account.Story.Turns = r.recorded(result.Schedule), r.story(result.Story)
		clock := result.Clock
		if clock.Read && (config.Strategy != sched.Replay || config.Start != 0) {
			*r.account.Schedule = append(*r.account.Schedule, dateOf(clock))
		}
		if !config.ExactClock && (clock.Read || clock.Skipped > 0) {
			r.account.Story.Clock, r.account.Story.Dated = new(clock), config.Start != 0
		}
	}
}

// escape voids whatever the case has found, but for a data race, which is reported only once.
func (r *Runner) escape(reason string) {
	r.failure.Store(nil)
	r.noticeRaces()
	r.Fail(&Failure{Cause: Void, Message: reason})
	r.account.Escape = reason
}
