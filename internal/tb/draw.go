package tb

import (
	"reflect"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/journal"
	"github.com/hegel/hegel/internal/sched"
	"github.com/hegel/hegel/internal/values"
)

// Worker returns the worker whose choices t makes, once it is sure that the caller may use them.
func Worker(t *T) *engine.Worker {
	switch {
	case t.scope.ended.Load():
		t.fatal(engine.Misuse, "a T drew or rejected after its case had ended; use the T that each rule is given")
	case t.worker.Index() == 0 && t.scope.runner.InRound():
		t.fatal(engine.Misuse, "the T of Setup drew or rejected during a concurrent round; give the rule a *hegel.T parameter and use that")
	}
	t.worker.Touch()
	return t.worker
}

// Note adds n to the trace, and ends a use of t's [Worker].
func Note(t *T, n journal.Note) {
	t.worker.Touch()
	t.desk.Journal.Add(t.worker.Serial(), n)
	if t.desk.Show != nil {
		t.desk.Show(n)
	}
}

// Dictated returns the value of t's next draw, if a hand-written replay gives one.
func Dictated[V any](t *T) (v V, ok bool) {
	if t.desk.Dictate == nil {
		return v, false
	}
	dst := new(V)
	ok = t.desk.Dictate(t.worker.Serial(), reflect.ValueOf(dst).Elem())
	return *dst, ok
}

// Draw returns a value of g, and notes it for the trace.
func Draw[V any](t *T, g values.Generator[V]) V {
	w := Worker(t)
	w.Reserve(1)
	v, dictated := Dictated[V](t)
	if !dictated {
		if sched.Available() { // a replay runs less of a generator than the first run did
			defer sched.Quiet(sched.Quiet(true))
		}
		v = g.Draw(&w.Source)
	}
	if reflect.TypeFor[V]().Kind() > reflect.Complex128 && t.scope.runner.Replaying() {
		Note(t, journal.Of(journal.Drew, t.desk.Keep(v)))
	} else {
		Note(t, journal.Of(journal.Drew, v))
	}
	return v
}
