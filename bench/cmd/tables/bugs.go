package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/bench/bugs/heldout"
	"github.com/hegel/hegel/bench/bugs/tuning"
)

// sets are printed in this order. The chart shows the last one measured.
var sets = []struct {
	name     string
	subjects []bugs.Subject
}{
	{"tuning", tuning.Subjects},
	{"heldout", heldout.Subjects},
}

var measures = []struct {
	name, short string
	value       func(bugs.Score) float64
}{
	{"bugs found within 100,000 rule calls, % of runs", "found %", func(s bugs.Score) float64 { return s.Found.Percent() }},
	{"rule calls to the first failure", "calls", func(s bugs.Score) float64 { return s.Calls.Value() }},
	{"time to the first failure, start-up included, µs", "µs", func(s bugs.Score) float64 { return 1e6 * s.Seconds.Value() }},
	{"shrunk to the minimal length, % of finds", "minimal %", func(s bugs.Score) float64 { return s.Minimal.Percent() }},
	{"executions spent shrinking", "executions", func(s bugs.Score) float64 { return s.Executions.Value() }},
	{"false alarms", "alarms", func(s bugs.Score) float64 { return float64(s.FalseAlarms.Hits) }},
}

// scoredSubject has a score for each tool measured.
type scoredSubject struct {
	bugs.Subject
	scores []bugs.Score
}

func printBugs(w io.Writer, s settings) error {
	seeds := cmp.Or(s.seeds, 20)
	tools := slices.DeleteFunc(slices.Clone(bugs.Tools), func(t bugs.Tool) bool { return !s.tool.MatchString(t.Name) })
	for _, set := range sets {
		var rows []scoredSubject
		for _, subject := range set.subjects {
			if !s.set.MatchString(set.name) || !s.subject.MatchString(subject.Name) {
				continue
			}
			row := scoredSubject{Subject: subject}
			for _, tool := range tools {
				score, err := tool.Measure(subject, s.firstSeed, seeds)
				if err != nil {
					return err
				}
				row.scores = append(row.scores, score)
			}
			rows = append(rows, row)
		}
		if len(rows) == 0 || len(tools) == 0 {
			continue
		}
		subjectTable(tools, rows).print(w, fmt.Sprintf("Planted bugs, %s set: by subject", set.name))
		overallTable(tools, rows).print(w, fmt.Sprintf("Planted bugs, %s set: geometric means of %d subjects, %d seeds each", set.name, len(rows), seeds))
		if s.svg != "" {
			if err := os.WriteFile(s.svg, callsChart(tools, rows), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

func subjectTable(tools []bugs.Tool, rows []scoredSubject) table {
	t := table{{"subject", "shortest", "tool"}}
	for _, measure := range measures {
		t[0] = append(t[0], measure.short)
	}
	for _, row := range rows {
		shortest, _ := row.RunMinimal(true)
		for i, score := range row.scores {
			cells := []string{row.Name, fmt.Sprint(shortest), tools[i].Name}
			for _, measure := range measures {
				cells = append(cells, number(measure.value(score)))
			}
			t.add(cells...)
		}
	}
	return t
}

func overallTable(tools []bugs.Tool, rows []scoredSubject) table {
	t := table{{"measure"}}
	totals := make([]bugs.Score, len(tools))
	for i, tool := range tools {
		t[0] = append(t[0], tool.Name)
		for _, row := range rows {
			totals[i].Merge(row.scores[i])
		}
	}
	for _, measure := range measures {
		cells := []string{measure.name}
		for _, total := range totals {
			cells = append(cells, number(measure.value(total)))
		}
		t.add(cells...)
	}
	return t
}
