// Package search looks for a failing case, makes sure of it, and shrinks it.
package search

import (
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
)

// Settings bound a search.
type Settings struct {
	Seed     uint64
	MinCases int           // run at least so many, the deadline allowing
	MaxCases int           // and at most so many, if above 0
	Budget   time.Duration // and between the two, until this has passed, if above 0
	Parallel int
	// SearchBy and ShrinkBy leave time to report before the test's deadline. They may be zero.
	SearchBy, ShrinkBy time.Time
}

// A Search is one run of a subject.
type Search struct {
	Settings
	subject *instance.Subject

	mu      sync.Mutex
	idle    []*instance.Instance
	Summary Summary
	slowest time.Duration // call that returned
	leaked  int           // goroutines left running, not parked, by hangs
}

// A Summary counts what happened to the invented cases.
type Summary struct {
	Cases, Steps int
	Unjudged     int    // cases that ended early, with no verdict
	Reason       string // for the last of those
	CutShort     bool   // by the deadline
	Tallies      []engine.Tally
	Elapsed      time.Duration
}

// New returns a Search, which must be closed.
func New(subject *instance.Subject, settings Settings) *Search {
	return &Search{Settings: settings, subject: subject, Summary: Summary{Tallies: make([]engine.Tally, len(subject.Rules))}}
}

// Close ends the Search's goroutines.
func (s *Search) Close() {
	for _, in := range s.idle {
		in.Runner.Close()
	}
	s.idle = nil
}

// run runs the cases that next supplies, given the result of the one before and the instance that
// can describe it. It carries on with a new instance when a hang has spent one.
func (s *Search) run(next func(*instance.Instance, *engine.Result) (engine.Case, bool)) {
	var held *engine.Case // asked of a spent instance
	for more := true; more; {
		in := s.borrow()
		in.Runner.Run(func(last *engine.Result) (c engine.Case, _ bool) {
			if last == nil && held != nil {
				return *held, true
			}
			if c, more = next(in, last); more && in.Runner.Spent() {
				held = new(c)
			}
			return c, more
		})
		s.giveBack(in)
	}
}

func (s *Search) borrow() *instance.Instance {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.idle); n > 0 {
		in := s.idle[n-1]
		s.idle = s.idle[:n-1]
		return in
	}
	return instance.New(s.subject)
}

func (s *Search) giveBack(in *instance.Instance) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slowest = max(s.slowest, in.Runner.Slowest())
	for i, t := range in.Runner.TakeTallies() {
		s.Summary.Tallies[i].Completed += t.Completed
		s.Summary.Tallies[i].Rejected += t.Rejected
	}
	if in.Runner.Spent() {
		in.Runner.Close()
	} else {
		s.idle = append(s.idle, in)
	}
}

// MaxRefusals is how many times in a row Setup may reject its arguments.
const MaxRefusals = 1000

// An exploration hands out the cases of a run, in order, to one or more goroutines.
type exploration struct {
	*Search
	start    time.Time
	issued   int
	running  int
	refusals int
	found    *instance.Finding
	foundAt  int // the number of its case
}

// Explore runs invented cases until one fails or the settings say to stop.
// It returns the failure and the number of its case, from 1.
func (s *Search) Explore() (*instance.Finding, int) {
	e := &exploration{Search: s, start: time.Now()}
	var others errgroup.Group
	for range s.Parallel - 1 {
		others.Go(e.work)
	}
	_ = e.work()
	_ = others.Wait()
	s.Summary.Elapsed = time.Since(e.start)
	return e.found, e.foundAt
}

func (e *exploration) work() error {
	var number int
	var began, longest time.Duration
	e.run(func(in *instance.Instance, last *engine.Result) (engine.Case, bool) {
		var found *instance.Finding
		if last != nil && last.Failure != nil && last.Failure.Cause <= engine.Misuse {
			found = in.Finding(last)
		}
		now := time.Since(e.start)
		if e.Parallel > 1 {
			e.mu.Lock()
			defer e.mu.Unlock()
		}
		if last != nil {
			e.count(last, found, number)
			longest = max(longest, now-began)
		}
		if !e.wantsMore(now, longest) {
			return engine.Case{}, false
		}
		e.issued++
		e.running++
		number, began = e.issued, now
		return engine.Case{Seed: engine.CaseSeed(e.Seed, number)}, true
	})
	return nil
}

func (e *exploration) count(result *engine.Result, found *instance.Finding, number int) {
	e.running--
	f := result.Failure
	if f != nil && f.Cause == engine.Refused {
		if e.refusals++; e.refusals == MaxRefusals {
			e.found = misuse(fmt.Sprintf("Setup was rejected %d times in a row; generate only what it accepts, with tags or Draw, in place of Assume or Skip", MaxRefusals))
		}
		return
	}
	e.refusals = 0
	e.Summary.Cases++
	e.Summary.Steps += result.Steps
	if f != nil && f.Cause == engine.Void {
		e.Summary.Unjudged++
		e.Summary.Reason = f.Message
	}
	// Every earlier case has been issued, so the lowest failure is the same however they were shared out.
	if found != nil && (e.found == nil || number < e.foundAt) {
		e.found, e.foundAt = found, number
	}
}

func (e *exploration) wantsMore(now, longestCase time.Duration) bool {
	cases := e.Summary.Cases + e.running
	switch {
	case e.found != nil, e.MaxCases > 0 && cases >= e.MaxCases:
		return false
	case cases >= e.MinCases && e.Budget > 0 && now >= e.Budget:
		return false
	case cases > 0 && !e.SearchBy.IsZero() && e.start.Add(now+longestCase).After(e.SearchBy):
		e.Summary.CutShort = true
		return false
	}
	return true
}

func misuse(message string) *instance.Finding {
	f := &instance.Finding{Failure: &engine.Failure{Cause: engine.Misuse}}
	f.Trace.Headline = message
	return f
}
