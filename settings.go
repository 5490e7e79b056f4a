package hegel

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hegel/hegel/internal/bounds"
	"github.com/hegel/hegel/internal/bubble"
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

	keepGoing, virtualTime bool
	stepsGiven, inBubble   bool

	short, chatty             bool // go test's -short and -v
	verbose, crash, printCode bool
	replay                    string
	deadline                  time.Time
}

func newSettings[O ConcurrentOption](opts []O, concurrent bool) *settings {
	s := &settings{steps: 50, parallel: 1, timeout: 30 * time.Second, seed: rand.Uint64(), concurrent: concurrent, minWorkers: 1}
	for _, o := range opts {
		if ConcurrentOption(o) == nil {
			s.add("%v", bounds.ErrNil)
			continue
		}
		o.apply(s)
	}
	if s.inBubble = bubble.Inside(); s.inBubble {
		s.add("it is called inside a synctest bubble, where no budget or timeout would ever pass; " +
			"call it outside with the option hegel.VirtualTime(), which gives each case a bubble")
	}
	s.maxWorkers = cmp.Or(s.maxWorkers, max(3, s.minWorkers))
	if err := bounds.Workers(int64(s.minWorkers), int64(s.maxWorkers)); err != nil {
		s.add("%v", err)
	}
	return s
}

// bounded returns an option's argument, or 1 if that is refused.
func bounded[N int | time.Duration](s *settings, option string, n N) N {
	if err := bounds.Check(option, int64(n)); err != nil {
		s.add("%v", err)
		return 1
	}
	return n
}

func (s *settings) search() search.Settings {
	out := search.Settings{
		Seed: s.seed, Parallel: s.parallel, Scheduled: s.scheduled(),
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

// beforeDeadline returns the time that leaves one part in so many of the test binary's time,
// or atMost if that is less. It is the same for every run, or each would use up what the last left.
func (s *settings) beforeDeadline(parts, atMost time.Duration) time.Time {
	if s.deadline.IsZero() {
		return time.Time{}
	}
	return s.deadline.Add(-min(s.deadline.Sub(started)/parts, atMost))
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
	if s.scheduled() {
		text += ", scheduled"
	}
	if s.virtualTime {
		text += ", virtual time"
	}
	if s.parallel > 1 {
		text += fmt.Sprintf(", parallel %d", s.parallel)
	}
	return text
}
