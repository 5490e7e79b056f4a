package hegel

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hegel/hegel/internal/script"
	"github.com/hegel/hegel/internal/search"
)

// Replay runs the one case that write describes, with every invariant after every step, and ends t
// if it fails. It is a regression test that needs no saved file: -hegel.code prints one for any
// failure. The machine may also be a property, whose rule is called "property".
//
// Options and flags that bound a search, such as [Cases] and [Budget], have no effect.
func Replay(t testing.TB, machine any, write func(*Script), opts ...Option) {
	t.Helper()
	replay(t, machine, write, newSettings(opts, false))
}

// ReplayConcurrent is [Replay] for a script with rounds. It repeats the case until it fails or a
// second has passed, unless [Script.Repeat] says how often. Under go tool hegel test, each
// repeat has another schedule.
func ReplayConcurrent(t testing.TB, machine any, write func(*Script), opts ...ConcurrentOption) {
	t.Helper()
	replay(t, machine, write, newSettings(opts, true))
}

// machineOrProperty tells the two apart by whether a function returns a machine.
func machineOrProperty(user any) reader {
	if t := reflect.TypeOf(user); t != nil && t.Kind() == reflect.Func && (t.NumOut() == 0 || t.Out(0).Kind() != reflect.Pointer) {
		return stateless(user)
	}
	return stateful(user)
}

func replay(t testing.TB, machine any, write func(*Script), s *settings) {
	t.Helper()
	var written Script
	if write != nil {
		write(&written)
	}
	if _, subtest, _ := strings.Cut(t.Name(), "/"); written.written.Subtest != "" && written.written.Subtest != subtest {
		t.Skipf("hegel: the script is only for the subtest %s", written.written.Subtest)
	}
	s.maxWorkers, s.parallel = max(s.maxWorkers, written.written.Workers), 1
	r := newTestRun(t, machineOrProperty(machine), s)
	if r == nil {
		return
	}
	defer r.search.Close()
	dictation, tape, found := script.Prepare(&written.written, r.subject)
	if len(found) > 0 {
		r.report(&UsageError{r.subject.Name, found})
		return
	}
	r.subject.Dictation = dictation
	replayed := r.search.Repeat(search.Repetition{Tape: tape, Crash: s.crash, Enough: func(e search.Evidence, elapsed time.Duration) bool {
		if times := written.written.Times; times > 0 || !s.concurrent {
			return e.Replays >= times
		}
		return elapsed >= time.Second
	}})
	if r.logScheduler(); replayed.Finding != nil {
		if replayed.Evidence.Replays == 1 {
			replayed.Standing = search.Certain
		}
		v, err := r.conclude(replayed, "replayed")
		if err == nil {
			r.add(v)
		}
		r.report(err)
		return
	}
	if skipped := dictation.Skipped(); len(skipped) > 0 && len(skipped) == written.written.Len() {
		r.report(r.misuse("the script tests nothing: each of its calls was left out, as a precondition was false or a pooled value missing; mend or delete it"))
		return
	} else if len(skipped) > 0 {
		r.notice("left out, as a precondition was false or a pooled value missing: %s", strings.Join(skipped, ", "))
	}
	r.report(nil)
}
