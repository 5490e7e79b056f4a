// Package search looks for a failing case, makes sure of it, and shrinks it.
package search

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/sched"
)

// Settings bound a search.
type Settings struct {
	Seed      uint64
	MinCases  int           // run at least so many, the deadline allowing
	MaxCases  int           // and at most so many, if above 0
	Budget    time.Duration // and between the two, until this has passed, if above 0
	Parallel  int
	Scheduled bool // run cases under the scheduler, for as long as it can control them
	// SearchBy and ShrinkBy leave time to report before the test's deadline. They may be zero.
	SearchBy, ShrinkBy time.Time
	// Witness, if set, is shown each case before it runs. Lane is below Parallel, and has one case at a time.
	Witness func(lane int, c *engine.Case)
	// Progress, if set, is told every few seconds how a long search or shrink is going.
	Progress func(text string)
	// Interrupt, if set, is called once a failure has been in hand for a while. When the context that
	// it returns ends, so does the work.
	Interrupt func() context.Context
}

// A Search is one run of a subject.
type Search struct {
	Settings
	subject *instance.Subject

	mu      sync.Mutex
	idle    []*instance.Instance
	Summary Summary
	// Fallback, once set, says why cases are no longer scheduled.
	Fallback string
	slowest  time.Duration // call that returned
	lanes    []bool        // in use
	// The test's deadline is too near to go on with an invented case, or with a replay.
	searchOver, replayOver *engine.Alarm
	exploration
	pacing
	leftBehind int // goroutines, by scheduled cases
	freshSeeds int // given to replays that have no schedule
	timings    [engine.Interrupted + 1]timingRecord
	leaked     int // goroutines left running, not parked, by hangs
}

// A Summary counts what happened to the invented cases.
type Summary struct {
	Cases, Steps int
	Unjudged     int    // cases that ended early, with no verdict
	Reason       string // for the last of those
	CutShort     bool   // by the deadline
	LeftBehind   int    // goroutines, if there were too many to go on
	Tallies      []engine.Tally
	Times        []time.Duration // in each rule, if the Host is Counting
	Events       map[string]Event
	Scored       bool
	Score        float64 // the highest
	Elapsed      time.Duration
}

// An Event counts one label of T.Event.
type Event struct{ Times, Cases int }

// New returns a Search, which must be closed.
func New(subject *instance.Subject, settings Settings) *Search {
	s := &Search{Settings: settings, subject: subject, lanes: make([]bool, settings.Parallel)}
	s.Summary.Tallies = make([]engine.Tally, len(subject.Rules))
	s.Summary.Times = make([]time.Duration, len(subject.Rules))
	s.settled.L, s.start = &s.mu, time.Now()
	s.searchOver, s.replayOver = engine.NewAlarm(settings.SearchBy), engine.NewAlarm(subject.Config.Deadline)
	return s
}

// Close ends the Search's goroutines.
func (s *Search) Close() {
	s.searchOver.Stop()
	s.replayOver.Stop()
	for _, in := range s.idle {
		in.Runner.Close()
	}
	s.idle = nil
	if s.Scheduled {
		sched.Revive()
	}
}

// run runs the cases that next supplies, given the result of the one before and the instance that
// can describe it. It carries on with a new instance when a hang has spent one.
func (s *Search) run(next func(*instance.Instance, *engine.Result) (engine.Case, bool)) {
	var held *engine.Case // asked of a spent instance
	for more := true; more; {
		in, lane := s.borrow()
		var seen *engine.Case // so that no case goes to the heap
		if s.Witness != nil {
			seen = new(engine.Case)
		}
		in.Runner.Run(func(last *engine.Result) (c engine.Case, _ bool) {
			if last == nil && held != nil {
				c = *held
			} else if c, more = next(in, last); more && in.Runner.Spent() {
				held = new(c)
			}
			if c.Hurry = s.searchOver; c.Script != nil {
				c.Hurry = s.replayOver
			}
			if more && s.Witness != nil {
				*seen = c
				s.Witness(lane, seen)
			}
			return c, more
		})
		s.giveBack(in, lane)
	}
}

func (s *Search) borrow() (_ *instance.Instance, lane int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	lane = slices.Index(s.lanes, false)
	s.lanes[lane] = true
	if n := len(s.idle); n > 0 {
		in := s.idle[n-1]
		s.idle = s.idle[:n-1]
		return in, lane
	}
	return instance.New(s.subject), lane
}

func (s *Search) giveBack(in *instance.Instance, lane int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lanes[lane] = false
	s.slowest = max(s.slowest, in.Runner.Slowest())
	for i, t := range in.Runner.TakeTallies() {
		s.Summary.Tallies[i].Completed += t.Completed
		s.Summary.Tallies[i].Rejected += t.Rejected
	}
	if in.Runner.Spent() {
		in.Runner.Close()
	} else {
		in.MoveTimes(s.Summary.Times)
		s.idle = append(s.idle, in)
	}
}
