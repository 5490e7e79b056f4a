package hegel

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/hegel/hegel/engine"
)

// logPlan says what the run will do, and what it cannot.
func (r *testRun) logPlan() {
	r.t.Helper()
	reg := r.subject.Registry
	if r.verbose {
		r.notice("%v\n  settings: %v", reg, r.settings)
	}
	for _, skipped := range reg.Skipped {
		r.t.Log("hegel: " + skipped)
	}
	if reg.Sut != nil && r.subject.NewOracle == nil {
		r.t.Log("hegel: with no model, a sequential run checks no results: it finds only panics, hangs and broken invariants")
	}
	if r.concurrent && r.maxWorkers > 1 && slices.ContainsFunc(r.subject.Config.Rules, func(rule engine.Rule) bool { return rule.Guarded }) {
		for _, rule := range reg.Rules {
			if post := rule.Spec.Post; post != nil {
				r.notice("%s never overlaps a call with a Pre_ or Ready_, as %s leaves the next state open; "+
					"to race them, let the model predict its results, or replace those conditions by results", rule.Name, post.Name)
			}
		}
	}
	if r.concurrent && !r.scheduled() && r.maxWorkers > 1 && (runtime.GOMAXPROCS(0) == 1 || runtime.NumCPU() == 1) {
		r.t.Log("hegel: with one processor, calls hardly ever overlap, so interleavings are barely explored")
	}
}

// logSummary says what the invented cases came to.
func (r *testRun) logSummary(passed bool) {
	r.t.Helper()
	s := r.summary
	if r.verbose {
		r.notice("%s and %s in %v\n%s", count(s.Cases, "case"), count(s.Steps, "step"), s.Elapsed.Round(time.Microsecond), r.statistics())
	}
	if !passed {
		return
	}
	if idle := r.idleRules(); len(idle) > 0 {
		r.t.Logf("hegel: never completed in %s: %s", count(s.Cases, "case"), strings.Join(idle, ", "))
	}
	if s.Unjudged > 0 {
		text := fmt.Sprintf("%d of %s ended early with no verdict, as %s", s.Unjudged, count(s.Cases, "case"), s.Reason)
		if 2*s.Unjudged > s.Cases {
			r.notice("%s", text)
		} else {
			r.t.Log("hegel: " + text)
		}
	}
	if s.CutShort {
		r.notice("stopped after %s, as the test's deadline is near", count(s.Cases, "case"))
	}
}

func (r *testRun) statistics() string {
	s := r.summary
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "  rule\truns\trejections\ttime")
	for i, tally := range s.Tallies {
		fmt.Fprintf(w, "\n  %s\t%d\t%d\t%v", r.subject.Rules[i].Name, tally.Completed, tally.Rejected, s.Times[i].Round(time.Microsecond))
	}
	if len(s.Events) > 0 {
		fmt.Fprint(w, "\n\n  event\ttimes\tshare of cases")
	}
	for _, label := range slices.Sorted(maps.Keys(s.Events)) {
		e := s.Events[label]
		fmt.Fprintf(w, "\n  %q\t%d\t%.1f%%", label, e.Times, 100*float64(e.Cases)/float64(max(s.Cases, 1)))
	}
	if s.Scored {
		fmt.Fprintf(w, "\n\n  highest target score: %g", s.Score)
	}
	w.Flush()
	return table.String()
}
