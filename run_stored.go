package hegel

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/search"
	"github.com/hegel/hegel/internal/store"
)

// replayEarlier replays the token, if there is one for this run, and then reports that it is done.
// Otherwise it replays the saved failures.
func (r *testRun) replayEarlier() (done bool, err error) {
	if r.replay != "" {
		c, err := store.ParseToken(r.replay)
		if err != nil {
			return true, r.misuse("the replay token cannot be read: " + err.Error())
		}
		meant := describeRun(c.Machine, c.Concurrent)
		if meant == describeRun(r.subject.Name, r.concurrent) {
			if err := r.replayToken(c); c.Earlier == r.earlier || len(r.verdicts) > 0 {
				return true, err
			}
			meant = fmt.Sprintf("run %d of that machine in its test", c.Earlier+1)
		}
		r.notice("the replay token is for %s, so this run of %s goes ahead as usual", meant, r.subject.Name)
	}
	for _, entry := range r.saved.Load() {
		if r.replaySaved(entry); r.satisfied() {
			return true, nil
		}
	}
	return false, nil
}

func describeRun(machine string, concurrent bool) string {
	if concurrent {
		return "a concurrent run of " + machine
	}
	return "a sequential run of " + machine
}

func (r *testRun) replayToken(c store.Case) error {
	v, evidence, err := r.replayCase(c, "replayed from a token", 5*time.Second)
	switch {
	case err != nil:
		return r.misuse("the replay token is stale: " + err.Error())
	case v == nil && c.Earlier != r.earlier:
	case v == nil:
		r.notice("the case in the replay token no longer fails (%s)", count(evidence.Replays, "replay"))
	default:
		r.offerReplay(v, c)
		r.add(v)
	}
	return nil
}

func (r *testRun) replaySaved(entry store.Entry) {
	path := relative(entry.Path)
	if entry.Err != nil {
		r.notice("skipping the saved failure %s: %v", path, entry.Err)
		return
	}
	if entry.Case.Concurrent != r.concurrent {
		return
	}
	v, _, err := r.replayCase(entry.Case, "a saved failure", 200*time.Millisecond)
	if errors.Is(err, errMisfit) && entry.Case.Earlier != r.earlier {
		return // it is for another prototype
	}
	if err != nil {
		r.notice("the saved failure %s no longer fits: %v; it is kept, so delete it if it is of no more use", path, err)
	} else if v != nil && r.isNews(v) {
		footer(v, "saved", path)
		r.offerReplay(v, entry.Case)
		r.add(v)
	}
}

var errMisfit = errors.New("its arguments or preconditions are no longer those of the machine")

// replayCase returns the verdict of a stored case that still fails, or an error if it no longer fits.
// A flaky one is tried for as long as patience allows.
func (r *testRun) replayCase(c store.Case, origin string, patience time.Duration) (*search.Verdict, search.Evidence, error) {
	tape, err := c.Bind(r.subject.RuleNames())
	if err != nil {
		return nil, search.Evidence{}, err
	}
	tape, schedule := tape.CutSchedule()
	if schedule != nil && !r.scheduled() {
		r.notice("a stored case has a schedule, which only go tool hegel test can follow; it runs as a stress test here")
	}
	byLuck := c.Flaky || schedule != nil || r.scheduled()
	replayed := r.search.Repeat(search.Repetition{Tape: tape, Schedule: schedule, Crash: r.crash, Enough: func(e search.Evidence, elapsed time.Duration) bool {
		return !byLuck || e.Replays >= 10 && elapsed >= patience || !c.Concurrent && e.Replays >= 1000
	}})
	if !byLuck {
		replayed.Standing = search.Certain
	}
	found, evidence := replayed.Finding, replayed.Evidence
	switch {
	case found == nil && evidence.Misfit:
		return nil, evidence, errMisfit
	case found == nil:
		return nil, evidence, nil
	case found.Cause == engine.Misuse:
		return nil, evidence, errors.New(found.Trace.Headline)
	}
	v, err := r.conclude(replayed, origin)
	return v, evidence, err
}

// save keeps a new failure, unless no replay has borne it out.
func (r *testRun) save(v *search.Verdict) {
	if v.Standing == search.Unconfirmed {
		return
	}
	c := store.Case{
		Machine: r.subject.Name, Tape: v.Schedule.AppendTo(v.Tape), Rules: r.subject.RuleNames(),
		Concurrent: r.concurrent, Earlier: r.earlier, Flaky: v.Standing != search.Certain,
		Notes: strings.Split(v.Trace.Text(), "\n"),
	}
	if path, err := r.saved.Save(c); err != nil {
		footer(v, "not saved", err.Error())
	} else {
		footer(v, "saved", relative(path))
	}
	r.offerReplay(v, c)
}
