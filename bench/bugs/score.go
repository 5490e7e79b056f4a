package bugs

import (
	"fmt"
	"math"
)

// Score sums up the runs of one tool on one subject or many.
//
// A run that misses the bug enters Calls and Seconds with what it spent, which
// flatters the tool that misses more. Minimal and Executions cover finds only.
type Score struct {
	Found       Share
	Calls       GeoMean
	Seconds     GeoMean
	Minimal     Share
	Executions  GeoMean
	FalseAlarms Share // of runs with the bug off
}

// Measure runs the tool on the subject with each of the seeds from first on,
// and again with the bug off on every tenth.
func (tool Tool) Measure(s Subject, first uint64, seeds int) (Score, error) {
	var score Score
	minimal, _ := s.RunMinimal(true)
	for i := range uint64(seeds) {
		run, err := tool.Run(s, true, first+i, CallLimit)
		if err != nil {
			return score, err
		}
		score.Found.Add(run.Failed)
		score.Calls.Add(float64(run.Calls))
		score.Seconds.Add(run.Time.Seconds())
		if run.Failed {
			if run.Steps < minimal {
				return score, fmt.Errorf("%s fails %s in %d steps, so its trace of %d is not minimal", tool.Name, s.Name, run.Steps, minimal)
			}
			score.Minimal.Add(run.Steps == minimal)
			score.Executions.Add(float64(run.Executions))
		}
		if i%10 == 0 {
			if run, err = tool.Run(s, false, first+i, CallLimit); err != nil {
				return score, err
			}
			score.FalseAlarms.Add(run.Failed)
		}
	}
	return score, nil
}

// Merge adds the runs of other.
func (s *Score) Merge(other Score) {
	s.Found.merge(other.Found)
	s.Calls.merge(other.Calls)
	s.Seconds.merge(other.Seconds)
	s.Minimal.merge(other.Minimal)
	s.Executions.merge(other.Executions)
	s.FalseAlarms.merge(other.FalseAlarms)
}

// Share counts how often something held.
type Share struct{ Hits, Of int }

// Add counts one trial.
func (s *Share) Add(hit bool) {
	s.Of++
	if hit {
		s.Hits++
	}
}

// Percent is NaN when there were no trials.
func (s Share) Percent() float64 { return 100 * float64(s.Hits) / float64(s.Of) }

func (s *Share) merge(other Share) { s.Hits, s.Of = s.Hits+other.Hits, s.Of+other.Of }

// GeoMean is a running geometric mean.
type GeoMean struct{ logSum, n float64 }

// Add takes in a positive value.
func (g *GeoMean) Add(v float64) { g.merge(GeoMean{math.Log(v), 1}) }

// Value is NaN when nothing was added.
func (g GeoMean) Value() float64 { return math.Exp(g.logSum / g.n) }

func (g *GeoMean) merge(other GeoMean) { g.logSum, g.n = g.logSum+other.logSum, g.n+other.n }
