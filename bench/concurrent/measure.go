package concurrent

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/internal/cpu"
)

// timeout is how long both tools wait before they call it a hang.
const timeout = time.Second

// An Outcome is one search of one subject.
type Outcome struct {
	Found bool
	// Before is the time before the last case began, and Elapsed that until it had been judged.
	// Neither includes shrinking.
	Before, Elapsed time.Duration
	Cases           int
	// Of hegel alone: the time with shrinking, and the calls left.
	Total time.Duration
	Calls int
}

// A check runs hegel, and calls begin before each case.
type check func(begin func(), opts ...hegel.ConcurrentOption) error

func checker[M any](fresh func() *M) check {
	return func(begin func(), opts ...hegel.ConcurrentOption) error {
		return hegel.CheckConcurrent(func() *M { begin(); return fresh() }, opts...)
	}
}

var caseNumber = regexp.MustCompile(`\(case (\d+)`)

// Hegel searches with hegel, for at most the budget.
func (s Subject) Hegel(bug bool, seed uint64, budget time.Duration) (Outcome, error) {
	var began []time.Duration
	start := cpu.RealTime() // a scheduled case has a clock of its own
	elapsed := func() time.Duration { return time.Duration(cpu.RealTime() - start) }
	err := s.check(bug)(func() { began = append(began, elapsed()) }, hegel.Seed(seed), hegel.Budget(budget), hegel.Timeout(timeout))
	total := elapsed()
	failure, found := errors.AsType[*hegel.Failure](err)
	if !found {
		return Outcome{Elapsed: total, Cases: len(began)}, err
	}
	match := caseNumber.FindStringSubmatch(failure.Error())
	if match == nil {
		return Outcome{}, fmt.Errorf("%s: no case number in the report: %w", s.Name, err)
	}
	n, _ := strconv.Atoi(match[1])
	began = append(began, total)
	return Outcome{Found: true, Before: began[n-1], Elapsed: began[n], Cases: n, Total: total, Calls: len(failure.Steps)}, nil
}

// Loop searches with a loop of goroutines and porcupine, for at most the budget.
func (s Subject) Loop(bug bool, seed uint64, budget time.Duration) (o Outcome) {
	start := time.Now()
	passes, r := s.loop(bug), rand.New(rand.NewPCG(seed, 0))
	spent := make([]time.Duration, len(lengths))
	for !o.Found && o.Elapsed < budget {
		i := slices.Index(spent, slices.Min(spent))
		o.Found = !passes(r, lengths[i])
		o.Before, o.Elapsed = o.Elapsed, time.Since(start)
		spent[i] += o.Elapsed - o.Before
		o.Cases++
	}
	return o
}
