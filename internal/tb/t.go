package tb

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/journal"
	"github.com/hegel/hegel/report"
)

// T is a [testing.TB] whose failures, logs, cleanups and context belong to one case.
type T struct {
	sealed //nolint:unused // nil; it supplies TB's unexported method

	scope    *Scope
	worker   *engine.Worker
	desk     *Desk
	ctx      context.Context // of a round's worker
	cleanups []func()        // of a round's worker, until the join
}

type sealed = testing.TB //nolint:unused // embedded under a name that users cannot reach

var _ testing.TB = (*T)(nil)

// Name returns the name of the test, or of the machine if there is none.
func (t *T) Name() string { return t.scope.host.Name }

// Log adds a line to the trace, under the current call.
func (t *T) Log(args ...any) { t.note(journal.Logged, sprintln(args)) }

// Logf is like Log, with a format.
func (t *T) Logf(format string, args ...any) { t.note(journal.Logged, fmt.Sprintf(format, args...)) }

// Attr logs the attribute.
func (t *T) Attr(key, value string) { t.note(journal.Logged, key+": "+value) }

// Output returns a writer whose text goes where Log's does.
func (t *T) Output() io.Writer { return output{t} }

type output struct{ t *T }

func (o output) Write(p []byte) (int, error) {
	o.t.note(journal.Logged, string(p))
	return len(p), nil
}

func sprintln(args []any) string { return strings.TrimSuffix(fmt.Sprintln(args...), "\n") }

func (t *T) note(kind journal.Kind, text string) {
	if !t.scope.ended.Load() {
		t.desk.Journal.Add(t.worker.Serial(), journal.Note{Kind: kind, Text: strings.TrimSuffix(text, "\n")})
	}
}

// Fail fails the case, which ends when the current call returns.
func (t *T) Fail() { t.fail(engine.Assertion, "") }

// FailNow fails the case and ends the calling goroutine, which may be any.
func (t *T) FailNow() { t.fatal(engine.Assertion, "") }

// Error is Log and Fail.
func (t *T) Error(args ...any) { t.fail(engine.Assertion, sprintln(args)) }

// Errorf is Logf and Fail.
func (t *T) Errorf(format string, args ...any) {
	t.fail(engine.Assertion, fmt.Sprintf(format, args...))
}

// Fatal is Log and FailNow.
func (t *T) Fatal(args ...any) { t.fatal(engine.Assertion, sprintln(args)) }

// Fatalf is Logf and FailNow.
func (t *T) Fatalf(format string, args ...any) {
	t.fatal(engine.Assertion, fmt.Sprintf(format, args...))
}

// Failed reports whether the case has failed.
func (t *T) Failed() bool { return t.scope.runner.Failure().IsVerdict() }

func (t *T) fatal(cause engine.Cause, message string) {
	t.fail(cause, message)
	runtime.Goexit()
}

func (t *T) fail(cause engine.Cause, message string) {
	runner := t.scope.runner
	if runner.Failure() == nil {
		f := &engine.Failure{Cause: cause, Message: message, Serial: t.worker.Serial(), Site: t.site()}
		if t.scope.ended.Load() {
			if f.Serial, f.Late = 0, true; t.scope.host.failLate(f) {
				return
			}
		}
		if runner.Fail(f) {
			return
		}
	}
	if message != "" {
		t.note(journal.Errored, message)
	}
}

// Helper marks the calling function as a helper: failures in it are placed at its caller.
func (t *T) Helper() {
	var pc [1]uintptr
	runtime.Callers(2, pc[:])
	t.desk.mu.Lock()
	defer t.desk.mu.Unlock()
	if !slices.Contains(t.desk.helpers, pc[0]) {
		t.desk.helpers = append(t.desk.helpers, pc[0])
	}
}

// site returns the innermost line of user code that is not in a helper.
func (t *T) site() (site string) {
	helpers := map[string]bool{}
	t.desk.mu.Lock()
	for _, pc := range t.desk.helpers {
		frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		helpers[frame.Function] = true
	}
	t.desk.mu.Unlock()

	pcs := make([]uintptr, 64)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); report.IsUser(frame) {
			site = fmt.Sprintf("%s:%d", frame.File, frame.Line)
			more = more && helpers[frame.Function]
		}
	}
	return site
}

// Assume rejects the current rule unless ok. A rejected rule is no step, but what it has done so far
// stays done.
func (t *T) Assume(ok bool) {
	if !ok {
		t.SkipNow()
	}
}

// SkipNow rejects the current rule, like a false assumption.
func (t *T) SkipNow() { Worker(t).Reject() }

// Skip is Log and SkipNow.
func (t *T) Skip(args ...any) {
	t.Log(args...)
	t.SkipNow()
}

// Skipf is Logf and SkipNow.
func (t *T) Skipf(format string, args ...any) {
	t.Logf(format, args...)
	t.SkipNow()
}

// Skipped reports whether the current rule is being rejected.
func (t *T) Skipped() bool { return t.worker.Rejecting() }

// Context returns a context that is canceled after Teardown, just before the cleanups run.
func (t *T) Context() context.Context {
	if t.ctx != nil {
		return t.ctx
	}
	return t.scope.context()
}

// Cleanup registers f to run when the case ends, after Teardown. The last registered runs first.
func (t *T) Cleanup(f func()) {
	if t.worker.Index() == 0 {
		t.scope.addCleanups(f)
		return
	}
	t.desk.mu.Lock()
	defer t.desk.mu.Unlock()
	t.cleanups = append(t.cleanups, f)
}
