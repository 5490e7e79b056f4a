package hegel

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/search"
	"github.com/hegel/hegel/report"
)

// A run is one call of an entry point.
type run struct {
	*settings
	subject *instance.Subject
	search  *search.Search
	summary search.Summary // of the invented cases alone
}

func newRun(subject *instance.Subject, s *settings) *run {
	return &run{settings: s, subject: subject, search: search.New(subject, s.search())}
}

func check(read reader, s *settings) error {
	subject, err := read(s).subject(s, nil)
	if err != nil {
		return err
	}
	r := newRun(subject, s)
	defer r.search.Close()
	v, err := r.explore()
	if v == nil {
		return err
	}
	if _, file, line, ok := runtime.Caller(2); ok {
		v.Trace.Location = fmt.Sprintf("%s:%d", filepath.Base(file), line)
	}
	return &Failure{Steps: v.Steps, report: v.Trace.Text()}
}

// explore searches for a failure. It returns that, or a usage error, or neither.
func (r *run) explore() (*search.Verdict, error) {
	found, number := r.search.Explore()
	r.summary = r.search.Summary
	r.summary.Tallies, r.summary.Times = slices.Clone(r.summary.Tallies), slices.Clone(r.summary.Times)
	if found != nil {
		return r.conclude(r.search.Refine(found), fmt.Sprintf("case %d", number))
	}
	if idle := r.idleRules(); len(idle) == len(r.subject.Rules) {
		return nil, r.misuse(fmt.Sprintf("no rule ever completed in %s: every call of %s was rejected, by a precondition, an assumption, a filter or an empty pool; "+
			"at least one rule must be able to run on a fresh machine", count(r.summary.Cases, "case"), strings.Join(idle, ", ")))
	}
	return nil, nil
}

func (r *run) idleRules() (names []string) {
	for i, tally := range r.summary.Tallies {
		if tally.Completed == 0 {
			names = append(names, r.subject.Rules[i].Name)
		}
	}
	return names
}

func (r *run) misuse(problem string) error { return &UsageError{r.subject.Name, problems{problem}} }

// conclude completes the trace of a verdict with where it came from and how far it can be trusted.
func (r *run) conclude(v search.Verdict, origin string) (*search.Verdict, error) {
	trace := &v.Trace
	if v.Cause == engine.Misuse {
		return nil, r.misuse(trace.Headline + usageSite(trace))
	}
	if v.Standing == search.CopyOnly {
		return nil, r.misuse("a case fails on a copy of the prototype and passes on the prototype itself, which probably points at a package-level value " +
			`that is compared by identity; build the machine in Setup or in a function, or tag that field hegel:"shared". The copy's trace:` + "\n" + trace.Text())
	}
	trace.Context = origin
	if from, to := len(v.Original.Steps), len(v.Steps); to < from {
		trace.Context += fmt.Sprintf(", shrunk from %s to %d", count(from, r.unit()), to)
	}
	if v.Unfinished {
		trace.Context += ", shrinking stopped early"
	}
	if evidence := evidenceOf(&v); evidence != "" {
		trace.Footer = append(trace.Footer, report.Field{Name: "evidence", Value: evidence})
	}
	if v.Standing == search.Unconfirmed {
		trace.Footer = append(trace.Footer, report.Field{Name: "seed", Value: fmt.Sprint(r.seed)})
	}
	return &v, nil
}

func (r *run) unit() string {
	if r.concurrent {
		return "call"
	}
	return "step"
}

func usageSite(trace *report.Trace) string {
	if len(trace.Footer) == 0 {
		return ""
	}
	return " (at " + trace.Footer[0].Value + ")"
}

func evidenceOf(v *search.Verdict) string {
	switch e := v.Evidence; {
	case v.Standing == search.Flaky:
		return fmt.Sprintf("nondeterministic; failed %d of %s", e.Failed, count(e.Replays, "replay"))
	case v.Standing == search.Unconfirmed:
		return fmt.Sprintf("unconfirmed; it failed once, as shown, and in 0 of %s, so it is nondeterministic and not shrunk", count(e.Replays, "replay"))
	case v.Cause == engine.Race:
		return "the detector's own report, with both accesses, is above; it reports a race only once, so the case is not shrunk"
	case v.Standing == search.Unreplayed:
		return "not replayed, as the test's deadline is near"
	}
	return ""
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
