package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/bench/challenge"
)

func printChallenge(w io.Writer, s settings) error {
	seeds := cmp.Or(s.seeds, 100)
	t := table{{"problem", "minimum", "found", "reached", "mean evaluations", "best published", "a miss"}}
	var ours, theirs bugs.GeoMean
	for _, problem := range challenge.Problems {
		if !s.subject.MatchString(problem.Name) {
			continue
		}
		score, err := problem.Measure(s.firstSeed, seeds)
		if err != nil {
			return err
		}
		ours.Add(score.Evaluations)
		theirs.Add(problem.Best)
		t.add(problem.Name, "`"+problem.Minimum+"`", fmt.Sprint(score.Found), fmt.Sprint(score.Reached),
			number(score.Evaluations), number(problem.Best), fmt.Sprintf("%.50s", score.Miss))
	}
	if len(t) == 1 {
		return nil
	}
	t.add("geometric mean", "", "", "", number(ours.Value()), number(theirs.Value()), "")
	t.print(w, fmt.Sprintf("The shrinking challenge, %d seeds", seeds))
	fmt.Fprintf(w, "%s\n\n", challenge.Credit)
	return nil
}
