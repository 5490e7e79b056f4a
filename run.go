package hegel

import (
	"fmt"
	"path/filepath"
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
	summary search.Summary // of the search, before any shrinking

	verdicts []*search.Verdict
	keep     func(*search.Verdict) // if set, it is given each new failure at once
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
	err = r.explore()
	for _, v := range slices.Backward(r.verdicts) {
		site := callSite()
		v.Trace.Location = fmt.Sprintf("%s:%d", filepath.Base(site.File), site.Line)
		err = &Failure{Steps: v.Steps, report: v.Trace.Text(), next: err}
	}
	return err
}

// explore searches until it has all the failures that are wanted. It returns only usage errors.
func (r *run) explore() error {
	for !r.satisfied() {
		found, number := r.search.Explore()
		r.summary = r.search.Summary
		r.summary.Tallies, r.summary.Times = slices.Clone(r.summary.Tallies), slices.Clone(r.summary.Times)
		if found == nil {
			break
		}
		if err := r.record(r.search.Refine(found), fmt.Sprintf("case %d", number)); err != nil {
			return err
		}
	}
	if len(r.idleRules()) == len(r.subject.Rules) && len(r.verdicts) == 0 {
		return r.noProgress()
	}
	return nil
}

func (r *run) noProgress() error {
	cases := count(r.summary.Cases, "case")
	if r.subject.Stateless {
		return r.misuse(fmt.Sprintf("every call in %s was rejected, by an assumption or a filter; generate only what the property accepts", cases))
	}
	return r.misuse(fmt.Sprintf("no rule ever completed in %s: every call of %s was rejected, by a precondition, an assumption, a filter or an empty pool; "+
		"at least one rule must be able to run on a fresh machine", cases, strings.Join(r.idleRules(), ", ")))
}

// maxFailures is the most that one run reports.
const maxFailures = 20

func (r *run) satisfied() bool {
	return len(r.verdicts) >= maxFailures || len(r.verdicts) > 0 && !r.keepGoing
}

// record adds a failure that has just been found, unless it has shrunk to one that is known.
func (r *run) record(refined search.Verdict, origin string) error {
	v, err := r.conclude(refined, origin)
	if err != nil || !r.isNews(v) {
		return err
	}
	if r.keep != nil {
		r.keep(v)
	}
	r.add(v)
	return nil
}

func (r *run) isNews(v *search.Verdict) bool {
	return !slices.ContainsFunc(r.verdicts, func(known *search.Verdict) bool { return known.Kind == v.Kind })
}

func (r *run) add(v *search.Verdict) {
	r.verdicts = append(r.verdicts, v)
	r.search.PassOver(v.Finding)
}

func footer(v *search.Verdict, name, value string) {
	v.Trace.Footer = append(v.Trace.Footer, report.Field{Name: name, Value: value})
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
	if from, to := stepsOf(v.Original), len(v.Steps); to < from {
		trace.Context += fmt.Sprintf(", shrunk from %s to %d", count(from, r.unit()), to)
	}
	if v.Unfinished {
		trace.Context += ", shrinking stopped early"
	}
	if evidence := evidenceOf(&v); evidence != "" {
		footer(&v, "evidence", evidence)
	}
	if r.search.Fallback != "" && v.Schedule == nil {
		footer(&v, "not scheduled", r.search.Fallback)
	}
	if v.Standing == search.Unconfirmed {
		footer(&v, "seed", fmt.Sprint(r.seed))
	}
	return &v, nil
}

func stepsOf(f *instance.Finding) (n int) {
	for _, step := range f.Steps {
		if !step.Rejected {
			n++
		}
	}
	return n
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
	case v.Standing == search.Flaky && e.Failed == e.Replays:
		return fmt.Sprintf("may depend on timing; failed %d of %s", e.Failed, count(e.Replays, "replay"))
	case v.Standing == search.Flaky:
		return fmt.Sprintf("nondeterministic; failed %d of %s", e.Failed, count(e.Replays, "replay"))
	case v.Late:
		return "unconfirmed; the case that started that goroutine is not known"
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
