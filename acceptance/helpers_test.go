package acceptance_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/hegel/hegel"
)

// checkSeeded is Check on a fixed, short sequence of cases, unless opts say otherwise.
func checkSeeded(machine any, opts ...hegel.Option) error {
	return hegel.Check(machine, append([]hegel.Option{hegel.Seed(1), hegel.Cases(200)}, opts...)...)
}

func checkRounds(machine any, opts ...hegel.ConcurrentOption) error {
	return hegel.CheckConcurrent(machine, append([]hegel.ConcurrentOption{hegel.Seed(1), hegel.Cases(40), hegel.Steps(10)}, opts...)...)
}

func expectPass(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("want a pass, got %T:\n%v", err, err)
	}
}

func expectFailure(t *testing.T, err error, texts ...string) *hegel.Failure {
	t.Helper()
	f, ok := errors.AsType[*hegel.Failure](err)
	if !ok {
		t.Fatalf("want a *Failure, got %T:\n%v", err, err)
	}
	expectText(t, f.Error(), texts...)
	return f
}

func expectUsage(t *testing.T, err error, texts ...string) {
	t.Helper()
	if _, ok := errors.AsType[*hegel.UsageError](err); !ok {
		t.Fatalf("want a *UsageError, got %T:\n%v", err, err)
	}
	expectText(t, err.Error(), texts...)
}

func expectText(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("no %q in:\n%s", text, got)
		}
	}
}

func expectNoText(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(got, text) {
			t.Errorf("unwanted %q in:\n%s", text, got)
		}
	}
}

// expectTrace checks the steps of a failure, written as "Push[1] Pop[]".
func expectTrace(t *testing.T, err error, want string) *hegel.Failure {
	t.Helper()
	f := expectFailure(t, err)
	var calls []string
	for _, step := range f.Steps {
		calls = append(calls, fmt.Sprint(step.Rule, step.Args))
	}
	if got := strings.Join(calls, " "); got != want {
		t.Errorf("steps %s, want %s:\n%v", got, want, f)
	}
	return f
}

// nextLine returns the place of the line after its call, as reports write it.
func nextLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file[strings.LastIndex(file, "/")+1:], line+1)
}

// A scripted machine does what its functions say, which spares each test a type of its own.
type scripted struct {
	setup, rule, sampled, always, teardown func(*hegel.T) `hegel:"shared"`
}

func (s *scripted) Setup(t *hegel.T)                  { s.play(s.setup, t) }
func (s *scripted) Rule_Step(t *hegel.T)              { s.play(s.rule, t) }
func (s *scripted) Invariant_Sampled(t *hegel.T)      { s.play(s.sampled, t) }
func (s *scripted) Invariant_Always_Every(t *hegel.T) { s.play(s.always, t) }
func (s *scripted) Teardown(t *hegel.T)               { s.play(s.teardown, t) }

func (*scripted) play(f func(*hegel.T), t *hegel.T) {
	if f != nil {
		f(t)
	}
}

// An idler is a machine that passes, and is embedded to give others a rule.
type idler struct{}

func (idler) Rule_Idle() {}

// A logKeeper keeps the log of a run that passes. One that fails would save a file in the checkout,
// so those run in fixtures.
type logKeeper struct {
	testing.TB
	text string
}

func (l *logKeeper) Log(args ...any)                 { l.text += fmt.Sprintln(args...) }
func (l *logKeeper) Logf(format string, args ...any) { l.Log(fmt.Sprintf(format, args...)) }

func logOfRun(t *testing.T, machine any) string {
	t.Helper()
	log := &logKeeper{TB: t}
	hegel.Run(log, machine, hegel.Seed(1), hegel.Cases(20))
	return log.text
}

// lineWith returns the first line of text that holds part.
func lineWith(t *testing.T, text, part string) string {
	t.Helper()
	for line := range strings.Lines(text) {
		if strings.Contains(line, part) {
			return line
		}
	}
	t.Errorf("no %q in:\n%s", part, text)
	return ""
}
