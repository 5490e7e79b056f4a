package model

import (
	"fmt"
	"reflect"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/linear"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
)

// A judge compares what the system did with what a specification does.
type judge struct {
	in          *instance.Instance
	ledger      ledger
	translation translation // reused, as a new one would be on the heap
	clockWas    time.Time   // see noteClock
	// verdict is kept for the report.
	verdict *verdict
}

func (j *judge) newPairing() pairing { return pairing{ledger: &j.ledger} }

// pass fills params in frame with their own copy of the arguments of c. Its results are as in a [translation].
func (j *judge) pass(c *engine.Invocation, p *pairing, params []call.Slot, frame raw.Addr) (stray reflect.Type, lost bool) {
	plan := &j.in.Plans[c.Rule]
	before := plan.Before(c)
	for i := range params {
		from, to := &plan.Params[i], &params[i]
		if p.isWord(from, to) {
			to.CopyWord(frame, from.In(before))
			continue
		}
		arg := from.Value(before)
		if plan.Changeable(i) {
			arg = j.in.Snapshots.Clone(arg)
		}
		t := &j.translation
		*t = translation{pairing: p, stray: stray, lost: lost}
		t.store(to.Value(frame), arg)
		stray, lost = t.stray, t.lost
	}
	return stray, lost
}

// isWord reports whether two slots hold values whose bits are all there is to copy or compare.
func (p *pairing) isWord(ours, theirs *call.Slot) bool {
	return ours.Word && ours.Type == theirs.Type && (len(p.Pools) == 0 || !p.Is(ours.Type))
}

// An answer is a call of a specification's method, which has just returned into frame.
type answer struct {
	method *registry.Method
	frame  raw.Addr
}

// A difference is the first thing in which the system departed from an answer.
type difference struct {
	argument  int // from 1; 0 for a result
	got, want reflect.Value
}

// differ compares the results of c with an answer, and then the arguments that both may have changed.
// It returns nil if they agree.
func (j *judge) differ(c *engine.Invocation, a answer, p *pairing) *difference {
	plan := &j.in.Plans[c.Rule]
	after := plan.After(c)
	for i := range a.method.Results {
		got, want := &plan.Results[i], &a.method.Results[i]
		if p.isWord(got, want) && got.SameWord(after, want.In(a.frame)) {
			continue
		}
		v := want.Value(a.frame)
		// An iterator may not yield twice, and the report needs it too. Partners must not be copied, though.
		if v.Kind() == reflect.Func && len(p.Pools) == 0 {
			v.Set(j.keep(v, a.method))
		}
		if !j.equal(got.Value(after), v, p) {
			return &difference{0, got.Value(after), v}
		}
	}
	for i := range a.method.Params {
		if plan.Changeable(i) {
			if got, want := plan.Params[i].Value(after), a.method.Params[i].Value(a.frame); !j.equal(got, want, p) && !j.mayBeKept(c, i, want, p) {
				return &difference{i + 1, got, want}
			}
		}
	}
	return nil
}

// mayBeKept reports whether argument i of a call in a round is one that the specification only reads.
// It is looked at after the round, by when a system that keeps it may rightly have changed it.
func (j *judge) mayBeKept(c *engine.Invocation, i int, theirs reflect.Value, p *pairing) bool {
	plan := &j.in.Plans[c.Rule]
	return c.Concurrent && j.equal(plan.Params[i].Value(plan.Before(c)), theirs, p)
}

// overLive compares live objects, in a concurrent run, only for being there.
type overLive struct{ *pairing }

func (o overLive) Is(t reflect.Type) bool { return o.pairing.Is(t) || instance.Live(t) }

func (o overLive) Match(got, want reflect.Value) bool {
	if o.pairing.Is(got.Type()) {
		return o.pairing.Match(got, want)
	}
	return got.IsZero() == (!want.IsValid() || want.IsZero())
}

// equal may lead into user code: Equal and Error methods, and iterators.
func (j *judge) equal(got, want reflect.Value, p *pairing) (equal bool) {
	var handles compare.Handles
	if j.in.Config.Concurrent {
		handles = overLive{p}
	} else if len(p.Pools) > 0 {
		handles = p
	}
	j.in.Watch(func() { equal = compare.Equal(got, want, handles) })
	return equal
}

// keep returns what v, which has come from m, is now.
func (j *judge) keep(v reflect.Value, m *registry.Method) reflect.Value {
	kept := reflect.New(v.Type()).Elem()
	kept.Set(j.in.Snapshots.Snapshot(v))
	j.in.Watch(func() {
		if err := (compare.Freezer{Copier: j.in.Snapshots, Shared: anyHandle{j.in.Registry}.Is}).Freeze(kept); err != nil {
			j.misuse("%s: %v", m.Name, err)
		}
	})
	return kept
}

// misuse ends the run with a usage error.
func (j *judge) misuse(format string, args ...any) {
	j.in.Stop(&engine.Failure{Cause: engine.Misuse, Message: fmt.Sprintf(format, args...)})
}

// opsOf returns the completed calls, and their intervals. A rejected call is taken to have had no effect.
func opsOf(calls []engine.Invocation, done []*engine.Invocation, ops []linear.Op) ([]*engine.Invocation, []linear.Op) {
	for i := range calls {
		if c := &calls[i]; c.Status == engine.Completed {
			done, ops = append(done, c), append(ops, linear.Op{Worker: int(c.Worker), Start: c.Start, End: c.End})
		}
	}
	return done, ops
}
