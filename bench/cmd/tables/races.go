package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/bench/concurrent"
)

// raceBudget is hegel's default for a concurrent run.
const raceBudget = time.Second

// A raceScore is one tool's results on one subject.
type raceScore struct {
	found               int
	alarm               bool
	first, total, calls []float64 // times are in milliseconds
}

type raceSearch func(bug bool, seed uint64, budget time.Duration) (concurrent.Outcome, error)

func scoreRaces(search raceSearch, hangs bool, s settings, seeds int) (score raceScore, err error) {
	clean, err := search(false, s.firstSeed, s.timing)
	score.alarm = clean.Found
	for seed := s.firstSeed; seed < s.firstSeed+uint64(seeds) && err == nil; seed++ {
		var o concurrent.Outcome
		if o, err = search(true, seed, raceBudget); o.Found {
			score.found++
			score.total, score.calls = append(score.total, o.Total.Seconds()*1000), append(score.calls, float64(o.Calls))
			if hangs {
				o.Elapsed = o.Before + clean.Elapsed/time.Duration(clean.Cases)
			}
		}
		score.first = append(score.first, o.Elapsed.Seconds()*1000)
	}
	return score, err
}

func printRaces(w io.Writer, s settings) error {
	seeds := cmp.Or(s.seeds, 5)
	t := table{{"subject", "needs", "hegel found", "loop found", "hegel ms", "loop ms", "times sooner", "shrunk to calls", "with shrinking, ms", "false alarms"}}
	var sooner bugs.GeoMean
	var ourFinds, theirFinds int
	for _, subject := range concurrent.Subjects {
		if !s.subject.MatchString(subject.Name) {
			continue
		}
		ours, err := scoreRaces(subject.Hegel, subject.Hangs, s, seeds)
		if err != nil {
			return err
		}
		theirs, _ := scoreRaces(func(bug bool, seed uint64, budget time.Duration) (concurrent.Outcome, error) {
			return subject.Loop(bug, seed, budget), nil
		}, subject.Hangs, s, seeds)
		ratio := middle(theirs.first) / middle(ours.first)
		sooner.Add(ratio)
		ourFinds, theirFinds = ourFinds+ours.found, theirFinds+theirs.found
		alarms := map[[2]bool]string{{}: "none", {true, false}: "hegel", {false, true}: "loop", {true, true}: "both"}
		t.add(subject.Name, subject.Needs, fmt.Sprint(ours.found), fmt.Sprint(theirs.found), number(middle(ours.first)), number(middle(theirs.first)),
			number(ratio), number(middle(ours.calls)), number(middle(ours.total)), alarms[[2]bool{ours.alarm, theirs.alarm}])
	}
	if len(t) == 1 {
		return nil
	}
	t.add("sum, or geometric mean", "", fmt.Sprint(ourFinds), fmt.Sprint(theirFinds), "", "", number(sooner.Value()), "", "", "")
	t.print(w, fmt.Sprintf("Planted races, medians of %d seeds", seeds))
	fmt.Fprintf(w, "Times run to the first failure. A miss counts as the whole budget of %v. For a hang, both tools are charged\n"+
		"an average case in place of the one that hung, so that waiting does not count.\n\n", raceBudget)
	return nil
}

func middle(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
