package hegel

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/crash"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/sched"
	"github.com/hegel/hegel/internal/search"
)

// crashLedger is kept out of the user's source tree, since every run writes to it.
var crashLedger = sync.OnceValues(func() (*crash.Ledger, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	return crash.Open(filepath.Join(dir, "hegel"))
})

// crashKey tells this run from all others, even those of one machine in a loop. Cases name rules by
// number, so they are of use only while the rules are the same.
func (r *testRun) crashKey() crash.Key {
	return crash.KeyOf(append(r.subject.RuleNames(), packageDir, r.name, fmt.Sprint(r.earlier), describeRun(r.subject.Name, r.concurrent))...)
}

// guardAgainstCrashes notes each case before it runs, until release is called.
// It first replays the cases during which earlier runs of this test died.
func (r *testRun) guardAgainstCrashes() (release func(), err error) {
	ledger, err := crashLedger()
	if err != nil {
		if r.verbose {
			r.notice("a case that crashes the process will be lost: %v", err)
		}
		return func() {}, nil
	}
	key := r.crashKey()
	r.search.Witness, release = ledger.Witness(key, crash.Shape{Steps: r.steps, MinWorkers: r.minWorkers, MaxWorkers: r.maxWorkers}, r.parallel)
	if crashes := ledger.Take(key); len(crashes) > 0 && r.replay == "" {
		err = r.replayCrashes(crashes, ledger, key)
	}
	return release, err
}

// replayCrashes tries the last cases of every lane that died, and then those before them.
func (r *testRun) replayCrashes(crashes []*crash.Crash, ledger *crash.Ledger, key crash.Key) error {
	const origin = "the case of an earlier crash"
	for _, c := range crashes {
		found := r.announce(r.shapedLike(c), c.Cases)
		if err := c.Forget(); err != nil { // whatever crashes from here on is noted anew
			r.notice("cannot forget an earlier crash: %v", err)
		}
		if found != nil {
			return r.record(r.search.Refine(found), origin)
		}
	}
	r.say("those did not crash; if an earlier case does now, the next run shows its calls")
	for _, c := range crashes {
		witness, release := ledger.Witness(key, c.Shape, 1)
		found := sift(r.shapedLike(c), c, witness, 2*time.Second/time.Duration(len(crashes)))
		if release(); found != nil {
			return r.record(r.search.Refine(found), origin)
		}
	}
	r.notice("the case during which an earlier run died no longer crashes")
	return nil
}

// shapedLike returns the subject with the settings of the run that died.
func (r *testRun) shapedLike(c *crash.Crash) *instance.Subject {
	subject := *r.subject
	subject.Config.Steps, subject.Config.MinWorkers, subject.Config.MaxWorkers = c.Steps, c.MinWorkers, c.MaxWorkers
	return &subject
}

// say writes straight to standard error, as go test loses the log of a test that crashes.
func (r *testRun) say(text string) { fmt.Fprintf(os.Stderr, "%s: hegel: %s\n", r.name, text) }

// announce runs the last cases of a dead process aloud, and returns the first failure.
func (r *testRun) announce(subject *instance.Subject, cases []engine.Case) *instance.Finding {
	aloud := *subject
	aloud.Announce = func(line string) { fmt.Fprintln(os.Stderr, "    "+line) }
	for i, c := range cases {
		r.say("an earlier run died " + [...]string{"during", "just after"}[i] + " this case; each call is shown before it is made:")
		found := provoke(&aloud, c, 0)
		if found == nil && r.concurrent {
			aloud.Announce("(again and again, as it may take a race)")
			found = provoke(subject, c, time.Second)
		}
		if found != nil {
			return found
		}
		time.Sleep(50 * time.Millisecond) // for a goroutine that the case started to crash now, not in a later case
	}
	return nil
}

// provoke runs a case, and again until it fails or the time has passed.
func provoke(subject *instance.Subject, c engine.Case, d time.Duration) *instance.Finding {
	s := search.New(subject, search.Settings{Parallel: 1, Scheduled: subject.Config.Concurrent && sched.Available()})
	defer s.Close()
	for start := time.Now(); ; {
		if found := s.Try(c); found != nil || time.Since(start) >= d {
			return found
		}
	}
}

// sift runs cases for up to d, and lets the goroutines of each end before the next begins.
// If one of them crashes the process, its case is then the last that the witness saw.
func sift(subject *instance.Subject, died *crash.Crash, witness func(int, *engine.Case), d time.Duration) *instance.Finding {
	start := time.Now()
	for _, seed := range died.Earlier {
		c, before := engine.Case{Seed: seed, Short: died.Cases[0].Short}, runtime.NumGoroutine()
		witness(0, &c)
		if found := provoke(subject, c, 0); found != nil || time.Since(start) > d {
			return found
		}
		for ended := time.Now(); runtime.NumGoroutine() > before && time.Since(ended) < 50*time.Millisecond; {
			runtime.Gosched()
		}
	}
	return nil
}
