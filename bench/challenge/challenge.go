// Package challenge runs the public shrinking challenge through hegel.CheckAll.
package challenge

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hegel/hegel"
)

// Credit names the source of the problems and of the figures in Problem.Best.
const Credit = "The problems are from github.com/jlink/shrinking-challenge. " +
	"The best published figures are those of Exhaust, a Swift library, as its authors measured them."

// searchCases is generous: the challenge is about shrinking, not finding.
const searchCases = 200_000

// Problem is a false property with a known smallest counterexample.
type Problem struct {
	Name    string
	Minimum string  // as fmt prints the argument
	Best    float64 // the lowest published mean of evaluations

	// check calls seen with the verdict of each evaluation.
	check func(seen func(holds bool), opts ...hegel.Option) error
}

// Score sums up a problem over seeds.
type Score struct {
	Found, Reached int     // seeds that failed, and that ended at the minimum
	Evaluations    float64 // after the first failure, as a mean over Found
	Miss           string  // one counterexample other than the minimum
}

// Measure runs the problem with each of the seeds from first on.
func (p Problem) Measure(first uint64, seeds int) (Score, error) {
	var score Score
	for i := range uint64(seeds) {
		failed := false
		err := p.check(func(holds bool) {
			if failed {
				score.Evaluations++
			}
			failed = failed || !holds
		}, hegel.Seed(first+i), hegel.Cases(searchCases))
		if err == nil {
			continue
		}
		failure, ok := errors.AsType[*hegel.Failure](err)
		if !ok || !failed {
			return score, fmt.Errorf("%s: %w", p.Name, err)
		}
		score.Found++
		if got := strings.TrimSpace(fmt.Sprintln(failure.Steps[0].Args...)); got == p.Minimum {
			score.Reached++
		} else {
			score.Miss = got
		}
	}
	score.Evaluations /= float64(score.Found)
	return score, nil
}

// problem states a property of one value, which is generated from its type unless domains say otherwise.
func problem[V any](name, minimum string, best float64, holds func(V) bool, domains ...hegel.Option) Problem {
	return Problem{name, minimum, best, func(seen func(bool), opts ...hegel.Option) error {
		return hegel.CheckAll(func(v V) bool {
			ok := holds(v)
			seen(ok)
			return ok
		}, append(opts, domains...)...)
	}}
}
