// Package bounds says which values of hegel's options are refused, by a run and by hegel vet alike.
package bounds

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/hegel/hegel/engine"
)

// ErrNil refuses a nil option.
var ErrNil = errors.New("an option is nil; leave it out")

// Check judges the argument of the named option: a count, or a duration in nanoseconds.
func Check(option string, n int64) error {
	switch option {
	case "Steps":
		return count(option, n, 1_000_000)
	case "Cases":
		return count(option, n, math.MaxInt64)
	case "Parallel":
		return count(option, n, 1024)
	case "MinConcurrency", "MaxConcurrency":
		return count(option, n, engine.MaxWorkers)
	case "Budget", "Timeout":
		if n <= 0 {
			return fmt.Errorf("%s(%v) is out of range; it must be above 0", option, time.Duration(n))
		}
	}
	return nil
}

func count(option string, n, limit int64) error {
	switch {
	case n < 1:
		return fmt.Errorf("%s(%d) is out of range; it must be at least 1", option, n)
	case n > limit:
		return fmt.Errorf("%s(%d) is out of range; it must be at most %d", option, n, limit)
	}
	return nil
}

// Workers judges the two bounds on concurrency together.
func Workers(fewest, most int64) error {
	if fewest > most {
		return fmt.Errorf("MinConcurrency(%d) is above MaxConcurrency(%d); lower the one or raise the other", fewest, most)
	}
	return nil
}
