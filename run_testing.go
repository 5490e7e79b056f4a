package hegel

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel/internal/gosrc"
	"github.com/hegel/hegel/internal/store"
)

// A testRun is a run with a test: it has flags, a log and saved failures.
type testRun struct {
	*run
	t       testing.TB
	name    string
	earlier int        // runs of this machine in this test
	site    gosrc.Site // if a failure is to be printed as code
	saved   store.Dir
	// notices must be seen even if the test passes, when go test drops its log.
	notices []string

	interrupt     context.Context
	stopListening func()
}

// newTestRun ends t if the machine or its settings cannot be used.
func newTestRun(t testing.TB, read reader, s *settings) *testRun {
	t.Helper()
	s.readTest(t)
	if s.crash {
		s.timeout = math.MaxInt64
	}
	subject, err := read(s).subject(s, t)
	if err != nil {
		t.Fatal(err)
		return nil
	}
	r := &testRun{run: newRun(subject, s), t: t, name: t.Name()}
	r.saved = store.At(filepath.Join(packageDir, "testdata", "hegel"), r.name, subject.Name)
	r.keep, r.earlier = r.save, countRun(t, describeRun(subject.Name, s.concurrent))
	if s.printCode {
		if r.site = callSite(); subject.Factory.Func == nil && !subject.Stateless {
			r.site.Prototype = subject.Copier.Clone(subject.Factory.Prototype)
		}
	}
	r.logPlan()
	return r
}

// runCounts holds an *atomic.Int64 for each kind of run in each test in progress.
var runCounts sync.Map

// countRun returns how many runs of this kind t has begun before.
func countRun(t testing.TB, kind string) int {
	key := [2]any{t, kind}
	if !reflect.ValueOf(t).Comparable() {
		key[0] = t.Name()
	}
	runs, known := runCounts.LoadOrStore(key, new(atomic.Int64))
	if !known {
		t.Cleanup(func() { runCounts.Delete(key) })
	}
	return int(runs.(*atomic.Int64).Add(1)) - 1
}

func test(t testing.TB, read reader, s *settings) {
	t.Helper()
	if r := newTestRun(t, read, s); r != nil {
		defer r.search.Close()
		defer r.subject.Host.Close()
		r.report(r.find())
	}
}

// find gathers the verdicts of a run: from what was found before, and then from new cases.
func (r *testRun) find() error {
	r.t.Helper()
	defer r.logScheduler()
	defer r.passInterruptOn() // last, since an interrupt is no crash
	if !r.crash {
		release, err := r.guardAgainstCrashes()
		defer release()
		if err != nil || r.satisfied() {
			return err
		}
	}
	if done, err := r.replayEarlier(); done {
		return err
	}
	r.search.Interrupt = r.listenForInterrupt
	if r.chatty {
		r.search.Progress = func(text string) { fmt.Fprintln(r.t.Output(), "hegel: "+text) }
	}
	err := r.explore()
	r.logSummary(err == nil && len(r.verdicts) == 0)
	return err
}

func (r *testRun) notice(format string, args ...any) {
	r.notices = append(r.notices, fmt.Sprintf(format, args...))
}

// report tells the test all that the run has come to, and ends it unless that is a pass.
func (r *testRun) report(err error) {
	r.t.Helper()
	passed := err == nil && len(r.verdicts) == 0
	for _, notice := range r.notices {
		r.t.Log("hegel: " + notice)
		if passed && !r.chatty {
			r.say(notice)
		}
	}
	r.notices = nil
	var texts []string
	for _, v := range r.verdicts {
		r.offerTimeline(v)
		if texts = append(texts, v.Trace.Text()); r.printCode {
			texts = append(texts, r.code(v))
		}
	}
	if err != nil {
		texts = append(texts, err.Error())
	}
	for i, text := range texts {
		if i < len(texts)-1 {
			r.t.Error(text)
		} else {
			r.t.Fatal(text)
		}
	}
}
