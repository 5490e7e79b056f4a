package search

import (
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/tb"
)

// maxRefusals is how many times in a row Setup may reject its arguments.
const maxRefusals = 1000

// An exploration hands out the cases of a run, in order, to one or more goroutines.
type exploration struct {
	issued, running int
	refusals        int
	calls, points   int // in scheduled rounds
	found           *instance.Finding
	foundAt         int             // the number of its case
	known           map[string]bool // kinds of failure to pass over
	climb           climb
	settled         sync.Cond // a case has ended
}

// Explore runs invented cases until one fails or the settings say to stop. It returns the failure
// and the number of its case, from 1. Called again, it goes on to a failure of another kind.
func (s *Search) Explore() (*instance.Finding, int) {
	for again := true; again; again = s.found != nil && s.isArtefact(s.found) {
		s.found = nil
		var others errgroup.Group
		for range s.Parallel - 1 {
			others.Go(s.explore)
		}
		_ = s.explore()
		_ = others.Wait()
	}
	s.Summary.Elapsed = time.Since(s.start)
	if s.found != nil {
		s.PassOver(s.found)
	}
	return s.found, s.foundAt
}

// PassOver makes Explore ignore failures of the same kind as f.
func (s *Search) PassOver(f *instance.Finding) {
	if s.known == nil {
		s.known = map[string]bool{}
	}
	s.known[f.Kind] = true
}

func (s *Search) explore() error {
	var number int
	watch := stopwatch{start: s.start}
	s.run(func(in *instance.Instance, last *engine.Result) (engine.Case, bool) {
		watch.lap(last != nil)
		if s.Parallel > 1 {
			s.mu.Lock()
			defer s.mu.Unlock()
		}
		if last != nil {
			s.count(in, last, number)
		}
		if !s.wantsMore(watch.now, watch.longest) {
			return engine.Case{}, false
		}
		s.issued++
		s.running++
		number = s.issued
		c := engine.Case{Seed: engine.CaseSeed(s.Seed, number), Short: s.scheduling(), Scheduled: s.scheduling()}
		if in.MayUnwind() { // else it has no T to call Target on
			for !s.climb.ready(number) {
				s.settled.Wait()
			}
			c.Guide = s.climb.guide(number, c.Seed, &in.Config)
		}
		return c, true
	})
	return nil
}

// A stopwatch times cases. While they are very quick, it reads the clock for only a few of them.
type stopwatch struct {
	start        time.Time
	now, longest time.Duration
	unread       int // cases to let pass
}

func (w *stopwatch) lap(ended bool) {
	const stride, quick = 8, 20 * time.Microsecond
	if w.unread > 0 {
		w.unread--
		return
	}
	before := w.now
	if w.now = time.Since(w.start); ended {
		if w.longest = max(w.longest, w.now-before); w.now-before < quick {
			w.unread = stride - 1
		}
	}
}

func (s *Search) count(in *instance.Instance, result *engine.Result, number int) {
	s.running--
	if in.MayUnwind() {
		s.countTally(in.TakeTally(), result, number)
	}
	f := result.Failure
	if result.Account != nil && !s.heed(result.Account) && !f.IsVerdict() {
		return
	}
	if f != nil && f.Cause == engine.Refused {
		if s.refusals++; s.refusals == maxRefusals {
			s.found = &instance.Finding{Failure: &engine.Failure{Cause: engine.Misuse}}
			s.found.Trace.Headline = fmt.Sprintf("Setup was rejected %d times in a row; generate only what it accepts, with tags or Draw, in place of Assume; to skip the test, call Skip on the outer test", maxRefusals)
		}
		return
	}
	s.refusals = 0
	s.Summary.Cases++
	s.Summary.Steps += result.Steps
	s.Summary.CutShort = s.Summary.CutShort || result.Hurried
	switch {
	case f == nil:
	case f.Cause == engine.Void:
		s.Summary.Unjudged++
		s.Summary.Reason = f.Message
	case s.found == nil || number < s.foundAt:
		// Every earlier case has been issued, so the lowest failure is the same however they are shared out.
		if found := in.Finding(result); !s.known[found.Kind] {
			s.found, s.foundAt = found, number
		}
	}
}

// maxEvents bounds the labels of a run.
const maxEvents = 1000

func (s *Search) countTally(tally tb.Tally, result *engine.Result, number int) {
	sum := &s.Summary
	for label, n := range tally.Events {
		if sum.Events == nil {
			sum.Events = map[string]Event{}
		}
		if e, known := sum.Events[label]; known || len(sum.Events) < maxEvents {
			sum.Events[label] = Event{e.Times + n, e.Cases + 1}
		}
	}
	if tally.Scored && (!sum.Scored || tally.Score > sum.Score) {
		sum.Scored, sum.Score = true, tally.Score
	}
	tally.Scored = tally.Scored && result.Failure == nil
	s.climb.settle(number, tally, result.Tape)
	if s.Parallel > 1 {
		s.settled.Broadcast()
	}
}

func (s *Search) wantsMore(now, longestCase time.Duration) bool {
	cases := s.Summary.Cases + s.running
	switch {
	case s.found != nil, s.MaxCases > 0 && cases >= s.MaxCases:
		return false
	case cases >= s.MinCases && s.Budget > 0 && now >= s.Budget:
		return false
	case cases > 0 && !s.SearchBy.IsZero() && now+longestCase > s.SearchBy.Sub(s.start):
		s.Summary.CutShort = true
		return false
	case s.leftBehind >= maxLeftBehind, s.leftBehind >= manyLeftBehind && s.MaxCases == 0 && s.MinCases > 1 && cases >= s.MinCases:
		s.Summary.LeftBehind = s.leftBehind
		return false
	case len(s.known) > 0 && s.interrupted(now):
		return false
	}
	if s.progressDue(now) {
		s.Progress(fmt.Sprintf("searching: %d cases and %d steps in %v", s.Summary.Cases, s.Summary.Steps, now.Round(time.Second)))
	}
	return true
}

// Try runs one case, and returns its failure if it has one.
func (s *Search) Try(c engine.Case) (found *instance.Finding) {
	c.Scheduled = s.scheduling()
	s.run(func(in *instance.Instance, last *engine.Result) (engine.Case, bool) {
		if last != nil && last.Account != nil && last.Escape != "" {
			s.fallBack(last.Escape)
			c.Scheduled = false
			return c, true
		}
		if last != nil && last.Failure != nil && last.Failure.Cause <= engine.Misuse {
			found = in.Finding(last)
		}
		return c, last == nil
	})
	return found
}
