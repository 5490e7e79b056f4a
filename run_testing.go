package hegel

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/search"
	"github.com/hegel/hegel/internal/store"
	"github.com/hegel/hegel/report"
)

// A testRun is a run with a test: it has flags, a log and saved failures.
type testRun struct {
	*run
	t     testing.TB
	saved store.Dir
	// notices must be seen even if the test passes, when go test drops its log.
	notices []string
}

func test(t testing.TB, read reader, s *settings) {
	t.Helper()
	s.readTest(t)
	if s.crash {
		s.timeout = math.MaxInt64
	}
	subject, err := read(s).subject(s, t)
	if err != nil {
		t.Fatal(err)
		return
	}
	r := &testRun{run: newRun(subject, s), t: t, saved: store.At(filepath.Join(packageDir, "testdata", "hegel"), t.Name(), subject.Name)}
	defer r.search.Close()
	r.logPlan()
	v, err := r.verdict()
	for _, notice := range r.notices {
		t.Log("hegel: " + notice)
		if v == nil && err == nil && flag.Parsed() && testing.Testing() && !testing.Verbose() {
			fmt.Fprintf(os.Stderr, "%s: hegel: %s\n", t.Name(), notice)
		}
	}
	if err != nil {
		t.Fatal(err)
	} else if v != nil {
		t.Fatal(v.Trace.Text())
	}
}

func (r *testRun) notice(format string, args ...any) {
	r.notices = append(r.notices, fmt.Sprintf(format, args...))
}

func (r *testRun) verdict() (*search.Verdict, error) {
	r.t.Helper()
	if r.replay != "" {
		c, err := store.ParseToken(r.replay)
		if err != nil {
			return nil, r.misuse("the replay token cannot be read: " + err.Error())
		}
		if r.isOurs(c) {
			return r.replayToken(c)
		}
		r.notice("the replay token is for %s, so this run of %s goes ahead as usual", describeRun(c.Machine, c.Concurrent), r.subject.Name)
	}
	for _, entry := range r.saved.Load() {
		if v, err := r.replaySaved(entry); v != nil || err != nil {
			return v, err
		}
	}
	v, err := r.explore()
	r.logSummary(v == nil && err == nil)
	if v != nil && v.Standing != search.Unconfirmed {
		c := r.caseOf(v)
		c.Notes = strings.Split(v.Trace.Text(), "\n")
		if path, err := r.saved.Save(c); err != nil {
			r.footer(v, "not saved", err.Error())
		} else {
			r.footer(v, "saved", relative(path))
		}
		r.offerReplay(v, c)
	}
	return v, err
}

func describeRun(machine string, concurrent bool) string {
	if concurrent {
		return "a concurrent run of " + machine
	}
	return "a sequential run of " + machine
}

func (r *testRun) isOurs(c store.Case) bool {
	return c.Machine == r.subject.Name && c.Concurrent == r.concurrent
}

func (r *testRun) caseOf(v *search.Verdict) store.Case {
	return store.Case{
		Machine: r.subject.Name, Tape: v.Tape, Rules: r.subject.RuleNames(),
		Concurrent: r.concurrent, Flaky: v.Standing != search.Certain,
	}
}

func (r *testRun) replayToken(c store.Case) (*search.Verdict, error) {
	v, evidence, err := r.replayCase(c, "replayed from a token", 5*time.Second)
	switch {
	case v != nil:
		r.offerReplay(v, c)
	case err != nil:
		err = r.misuse("the replay token is stale: " + err.Error())
	case evidence.Misfit:
		err = r.misuse("the replay token is stale: " + misfit)
	default:
		r.notice("the case in the replay token no longer fails (%s)", count(evidence.Replays, "replay"))
	}
	return v, err
}

const misfit = "its arguments or preconditions are no longer those of the machine"

func (r *testRun) replaySaved(entry store.Entry) (*search.Verdict, error) {
	path := relative(entry.Path)
	if entry.Err != nil {
		r.notice("skipping the saved failure %s: %v", path, entry.Err)
		return nil, nil
	}
	if entry.Case.Concurrent != r.concurrent {
		return nil, nil
	}
	v, evidence, err := r.replayCase(entry.Case, "a saved failure", 200*time.Millisecond)
	const keep = "the saved failure %s no longer fits: %v; it is kept, so delete it if it is of no more use"
	switch {
	case v != nil:
		r.footer(v, "saved", path)
		r.offerReplay(v, entry.Case)
	case err != nil:
		r.notice(keep, path, err)
	case evidence.Misfit:
		r.notice(keep, path, misfit)
	}
	return v, nil
}

// replayCase returns the verdict of a stored case that still fails, or an error if it cannot be run.
func (r *testRun) replayCase(c store.Case, origin string, patience time.Duration) (*search.Verdict, search.Evidence, error) {
	tape, err := c.Bind(r.subject.RuleNames())
	if err != nil {
		return nil, search.Evidence{}, err
	}
	found, evidence := r.search.Replay(tape, c.Flaky, patience, r.crash)
	if found == nil {
		return nil, evidence, nil
	}
	if found.Cause == engine.Misuse {
		return nil, evidence, errors.New(found.Trace.Headline)
	}
	v := search.Verdict{Finding: found, Original: found, Evidence: evidence}
	if c.Flaky && found.Cause != engine.Race {
		v.Standing = search.Flaky
	}
	verdict, err := r.conclude(v, origin)
	return verdict, evidence, err
}

func (r *testRun) footer(v *search.Verdict, name, value string) {
	v.Trace.Footer = append(v.Trace.Footer, report.Field{Name: name, Value: value})
}

// maxToken is what fits in a command line on every system.
const maxToken = 30_000

func (r *testRun) offerReplay(v *search.Verdict, c store.Case) {
	names := strings.Split(r.t.Name(), "/")
	for i, name := range names {
		names[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	command := "go test -run " + quote(strings.Join(names, "/"))
	if v.Cause == engine.Race {
		command += " -race"
	}
	if token := "-hegel.replay=" + store.Token(c); len(token) > maxToken {
		command += fmt.Sprintf(" -hegel.seed=%d", r.seed)
	} else if runtime.GOOS == "windows" {
		command += " " + quote(token) // PowerShell splits a bare flag at its dot
	} else {
		command += " " + token
	}
	r.footer(v, "replay", command)
}

// quote makes text one word of a POSIX shell or of PowerShell.
func quote(text string) string {
	escaped := `'\''`
	if runtime.GOOS == "windows" {
		escaped = "''"
	}
	return "'" + strings.ReplaceAll(text, "'", escaped) + "'"
}

func relative(path string) string {
	if rel, err := filepath.Rel(packageDir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
