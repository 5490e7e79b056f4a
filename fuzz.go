package hegel

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/gosrc"
	"github.com/hegel/hegel/internal/search"
)

// Fuzz makes a machine, or a property as [ForAll] takes, the target of go test -fuzz, so that code
// coverage guides the search. Its cases are sequential, and the fuzzer decides how many there are.
// A failure is shrunk, reported and saved as by [Run].
//
// Without -fuzz, it runs the saved failures and a few seed cases.
func Fuzz(f *testing.F, machine any, opts ...Option) {
	f.Helper()
	r := newTestRun(f, machineOrProperty(machine), newSettings(opts, false))
	f.Cleanup(r.search.Close)
	_, err := r.replayEarlier()
	r.report(cmp.Or(err, r.requireProgress()))
	for _, seed := range seedCorpus(len(r.subject.Rules), r.steps) {
		f.Add(seed)
	}
	site := callSite()
	verdicts, fuzzing := map[string][]*search.Verdict{}, isFlagSet("test.fuzzworker")
	f.Fuzz(func(t *testing.T, data []byte) {
		r.subject.Host.Test = t
		found := r.search.Try(engine.Case{Guide: engine.Decode(data, len(r.subject.Rules)), Raw: true})
		if found == nil {
			return
		}
		// The fuzzer tries many inputs like one that has failed, and each need not be shrunk and saved.
		known, ok := verdicts[found.Kind]
		if r.t, r.verdicts = (located{t, site}), nil; ok && !fuzzing {
			t.Skip("hegel: this input fails as an earlier one did")
		} else if ok {
			r.verdicts = known
			r.report(nil)
		}
		r.search.ShrinkBy = time.Now().Add(5 * time.Second) // the fuzzer gives an input ten
		err := r.record(r.search.Refine(found), "a fuzz input")
		if err == nil {
			verdicts[found.Kind] = r.verdicts
		}
		r.report(err)
	})
}

// located puts the user's line before a report. The fuzzer calls its target by reflection, which
// hides that line from the testing package.
type located struct {
	*testing.T
	site gosrc.Site
}

func (l located) Error(args ...any) {
	fmt.Fprintf(l.Output(), "%s:%d: %s", filepath.Base(l.site.File), l.site.Line, fmt.Sprintln(args...))
	l.Fail()
}

func (l located) Fatal(args ...any) {
	l.Error(args...)
	l.FailNow()
}

// requireProgress refuses a machine that no input could move, as a search would. It tries a few
// invented cases, and leaves their failures for the fuzzer to find.
func (r *run) requireProgress() error {
	const cases = 100
	for n := range cases {
		found := r.search.Try(engine.Case{Seed: engine.CaseSeed(0, n+1)})
		if r.summary = r.search.Summary; found != nil || len(r.idleRules()) < len(r.subject.Rules) {
			return nil
		}
	}
	r.summary.Cases = cases
	return r.noProgress()
}

// seedCorpus returns a call of each rule, and some longer cases. They are the same in every run,
// as the fuzzer keeps its corpus by content.
func seedCorpus(rules, steps int) (seeds [][]byte) {
	rng := rand.New(rand.NewPCG(1, 1))
	call := func(data []byte, rule int) []byte {
		data = append(data, engine.Separator, byte(rule))
		for range 6 {
			data = append(data, byte(rng.IntN(1<<rng.IntN(8))))
		}
		return data
	}
	for rule := range min(rules, engine.Separator) {
		seeds = append(seeds, call([]byte{0, 0}, rule))
	}
	for i := range 8 {
		data := []byte{byte(rng.IntN(16)), byte(rng.IntN(16))}
		for range min(steps, 2+i*i) {
			data = call(data, rng.IntN(rules))
		}
		seeds = append(seeds, data)
	}
	return seeds
}
