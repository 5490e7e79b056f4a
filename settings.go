package hegel

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hegel/hegel/internal/search"
	"github.com/hegel/hegel/internal/values"
)

// settings are the options of one run, with what the test adds to them.
type settings struct {
	problems

	steps, cases, parallel int
	budget, timeout        time.Duration
	seed                   uint64
	use                    []values.Override

	concurrent             bool
	minWorkers, maxWorkers int

	keepGoing bool

	short, chatty             bool // go test's -short and -v
	verbose, crash, printCode bool
	replay                    string
	deadline                  time.Time
}

func newSettings[O ConcurrentOption](opts []O, concurrent bool) *settings {
	s := &settings{steps: 50, parallel: 1, timeout: 30 * time.Second, seed: rand.Uint64(), concurrent: concurrent, minWorkers: 1}
	for _, o := range opts {
		if ConcurrentOption(o) == nil {
			s.add("an option is nil; leave it out")
			continue
		}
		o.apply(s)
	}
	s.maxWorkers = cmp.Or(s.maxWorkers, max(3, s.minWorkers))
	if s.minWorkers > s.maxWorkers {
		s.add("MinConcurrency(%d) is above MaxConcurrency(%d); lower the one or raise the other", s.minWorkers, s.maxWorkers)
	}
	return s
}

// within returns n if it is from 1 to limit, where a limit of 0 is none.
func (s *settings) within(name string, n, limit int) int {
	switch {
	case n < 1:
		s.add("%s(%d) is out of range; it must be at least 1", name, n)
	case limit > 0 && n > limit:
		s.add("%s(%d) is out of range; it must be at most %d", name, n, limit)
	default:
		return n
	}
	return 1
}

func (s *settings) positive(name string, d time.Duration) time.Duration {
	if d <= 0 {
		s.add("%s(%v) is out of range; it must be above 0", name, d)
	}
	return d
}

func (s *settings) search() search.Settings {
	out := search.Settings{
		Seed: s.seed, Parallel: s.parallel,
		MinCases: 1, MaxCases: s.cases, Budget: s.budget,
		SearchBy: s.beforeDeadline(4, 30*time.Second), ShrinkBy: s.beforeDeadline(8, 10*time.Second),
	}
	if s.cases == 0 && s.budget == 0 {
		out.MinCases, out.Budget = 100, 200*time.Millisecond
		if s.concurrent {
			out.Budget = time.Second
		}
		if s.short {
			out.MinCases, out.Budget = out.MinCases/5, out.Budget/5
		}
	}
	return out
}

// beforeDeadline returns the time that leaves one part in so many of the test's remaining time,
// or atMost if that is less.
func (s *settings) beforeDeadline(parts, atMost time.Duration) time.Time {
	if s.deadline.IsZero() {
		return time.Time{}
	}
	return s.deadline.Add(-min(time.Until(s.deadline)/parts, atMost))
}

func (s *settings) String() string {
	plan := s.search()
	text := fmt.Sprintf("seed %d, steps %d, timeout %v, ", s.seed, s.steps, s.timeout)
	switch {
	case plan.Budget == 0:
		text += fmt.Sprintf("cases %d", plan.MaxCases)
	case plan.MaxCases > 0:
		text += fmt.Sprintf("cases %d or budget %v", plan.MaxCases, plan.Budget)
	default:
		text += fmt.Sprintf("cases at least %d, budget %v", plan.MinCases, plan.Budget)
	}
	if s.concurrent {
		text += fmt.Sprintf(", workers %d to %d", s.minWorkers, s.maxWorkers)
	}
	if s.parallel > 1 {
		text += fmt.Sprintf(", parallel %d", s.parallel)
	}
	return text
}
