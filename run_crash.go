package hegel

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/crash"
	"github.com/hegel/hegel/internal/instance"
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

// guardAgainstCrashes notes each case before it runs, until release is called.
// It returns the cases during which earlier runs of this test died.
func (r *testRun) guardAgainstCrashes() (earlier []*crash.Crash, release func()) {
	ledger, err := crashLedger()
	if err != nil {
		if r.verbose {
			r.notice("a case that crashes the process will be lost: %v", err)
		}
		return nil, func() {}
	}
	// Cases name rules by number, so they are of use only while the rules are the same.
	key := crash.KeyOf(append(r.subject.RuleNames(), packageDir, r.t.Name(), describeRun(r.subject.Name, r.concurrent))...)
	slots := make([]*crash.Slot, r.parallel)
	r.search.Witness = func(lane int, c *engine.Case) {
		if slots[lane] == nil {
			slots[lane] = ledger.Claim(key, crash.Shape{Steps: r.steps, MinWorkers: r.minWorkers, MaxWorkers: r.maxWorkers})
		}
		if slots[lane] != nil {
			slots[lane].Note(c)
		}
	}
	return ledger.Take(key), func() {
		for _, slot := range slots {
			if slot != nil {
				slot.Release()
			}
		}
	}
}

// replayCrash runs again the cases during which a process died. It writes straight to standard
// error, as go test loses the log of a test that crashes.
func (r *testRun) replayCrash(c *crash.Crash) error {
	say := func(line string) { fmt.Fprintln(os.Stderr, "    "+line) }
	subject := *r.subject
	subject.Config.Steps, subject.Config.MinWorkers, subject.Config.MaxWorkers = c.Steps, c.MinWorkers, c.MaxWorkers
	announced := subject
	announced.Announce = say
	for i, last := range c.Cases {
		fmt.Fprintf(os.Stderr, "%s: hegel: an earlier run died %s this case; each call is shown before it is made:\n", r.t.Name(), [...]string{"during", "just after"}[i])
		found := r.provoke(&announced, last, 0)
		if found == nil && r.concurrent {
			say("(again and again, as it may take a race)")
			found = r.provoke(&subject, last, time.Second)
		}
		if found != nil {
			if err := r.record(r.search.Refine(found), "the case of an earlier crash"); err != nil {
				return err
			}
			break
		}
		time.Sleep(50 * time.Millisecond) // for a goroutine that the case started to crash now, not in a later case
	}
	if err := c.Forget(); err != nil {
		r.notice("cannot forget an earlier crash: %v", err)
	}
	if len(r.verdicts) == 0 {
		r.notice("the case during which an earlier run died no longer crashes")
	}
	return nil
}

// provoke runs a case, and again until it fails or the time has passed.
func (r *testRun) provoke(subject *instance.Subject, c engine.Case, d time.Duration) *instance.Finding {
	s := search.New(subject, search.Settings{Parallel: 1})
	defer s.Close()
	for start := time.Now(); ; {
		if found := s.Try(c); found != nil || time.Since(start) >= d {
			return found
		}
	}
}
