package hegel

import (
	"reflect"
	"time"

	"github.com/hegel/hegel/gen"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/values"
)

// A ConcurrentOption configures [RunConcurrent] and [CheckConcurrent].
type ConcurrentOption interface{ apply(*settings) }

// An Option configures any run.
type Option interface {
	ConcurrentOption
	sequential()
}

type (
	option           func(*settings)
	concurrentOption func(*settings)
)

func (o option) apply(s *settings)           { o(s) }
func (o option) sequential()                 {}
func (o concurrentOption) apply(s *settings) { o(s) }

// Steps makes each case take 1 to n steps, and most cases all n. A step is a completed rule, or a
// round of a concurrent run. The default is 50, and the limit a million.
// Without this option, most cases under go tool hegel test have only a few rounds.
func Steps(n int) Option {
	return option(func(s *settings) { s.steps, s.stepsGiven = bounded(s, "Steps", n), true })
}

// Cases runs exactly n cases. With neither Cases nor [Budget], a run has 100 cases, and then more
// until 200 ms have passed, or 1 s if it is concurrent; under -short, a fifth of each.
func Cases(n int) Option {
	return option(func(s *settings) { s.cases = bounded(s, "Cases", n) })
}

// Budget searches for d. With [Cases] too, the run stops at whichever ends first.
func Budget(d time.Duration) Option {
	return option(func(s *settings) { s.budget = bounded(s, "Budget", d) })
}

// Seed fixes the sequence of cases, which is otherwise random.
func Seed(seed uint64) Option {
	return option(func(s *settings) { s.seed = seed })
}

// Timeout is how long a rule, or any other method of the machine, may take before it has hung.
// The default is 30 s.
func Timeout(d time.Duration) Option {
	return option(func(s *settings) { s.timeout = bounded(s, "Timeout", d) })
}

// VirtualTime gives each case a clock of its own, as [testing/synctest] does: it moves only when all
// the case's goroutines wait, so a rule can sleep for an hour at no cost. [Budget] and [Timeout]
// stay real. The system must be built inside the case, and must not wait for real I/O.
func VirtualTime() Option {
	return option(func(s *settings) { s.virtualTime = true })
}

// Use makes g generate every value of its type: arguments, drawn fields and their parts.
// Only a field whose tag sets limits keeps to those.
func Use[V any](g gen.Generator[V]) Option {
	return option(func(s *settings) {
		inner := values.Generator[V](g)
		if err := inner.Err(); err != nil {
			s.add("Use of a generator of %s: %v", registry.TypeName(reflect.TypeFor[V]()), err)
		}
		s.use = append(s.use, inner.Override())
	})
}

// KeepGoing makes the search use all its [Budget], and report each distinct failure, up to 20.
// Failures are distinct if they arise at different places in the code; the errors that one method
// returns count as one place.
func KeepGoing() Option {
	return option(func(s *settings) { s.keepGoing = true })
}

// Parallel runs n cases, or attempts at shrinking, at a time, for systems that are slow.
// Each has its own machine, so they must share nothing that changes.
// A seed finds the same failure whatever n is.
func Parallel(n int) Option {
	return option(func(s *settings) { s.parallel = bounded(s, "Parallel", n) })
}

// MinConcurrency is the fewest workers that a case may have. The default is 1.
func MinConcurrency(n int) ConcurrentOption {
	return concurrentOption(func(s *settings) { s.minWorkers = bounded(s, "MinConcurrency", n) })
}

// MaxConcurrency is the most workers that a case may have, and three cases in four have that many.
// The default is 3, or the minimum if that is more; the limit is 256.
func MaxConcurrency(n int) ConcurrentOption {
	return concurrentOption(func(s *settings) { s.maxWorkers = bounded(s, "MaxConcurrency", n) })
}
