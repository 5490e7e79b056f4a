package model

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/linear"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/report"
)

// Bounds on the search for orders. A case that outgrows one ends with no verdict.
const (
	maxStates     = 512  // carried from one round to the next
	maxOpenStates = 2048 // within a round
	maxModelSteps = 20_000
	maxPlanSteps  = 2_000
)

// An oracle keeps every state that the model can be in. There is one, in the machine's own field,
// until the first concurrent round.
type oracle struct {
	judge
	copier  *deep.Copier
	methods []methods // by rule
	first   state
	states  []*state
	field   reflect.Value // the machine's model

	viewed     int // the state that the invariants are looking at
	inspected  bool
	namings    int // see countNamings
	calmRounds int // in a row; see calm
	nextSweep  int // see settle

	calls []*engine.Invocation // being judged or planned
	ops   []linear.Op
	sweep linear.Sweep[*state]
}

// New returns the oracle of a machine that has a model.
func New(in *instance.Instance) instance.Oracle {
	// Handles that the model was merely given are the system's own, and must not be copied with it.
	theirs := func(t reflect.Type) bool { return in.PoolOf(t) >= 0 && in.Partners[t] != t }
	o := &oracle{copier: deep.New(deep.Shared{Field: instance.IsShared, Type: theirs})}
	o.judge = judge{in: in, ledger: newLedger(in.Registry, o.copier)}
	for _, plan := range in.Plans {
		answerOf := func(m *registry.Method) answer {
			if m == nil {
				return answer{}
			}
			return answer{m, in.Scratch(m)}
		}
		o.methods = append(o.methods, methods{answerOf(plan.Spec.Step), answerOf(plan.Spec.Pre), answerOf(plan.Spec.Ready)})
	}
	return o
}

// methods holds those of the model for one rule, each with the frame in which it is called.
type methods struct{ step, pre, ready answer }

func (o *oracle) Begin() {
	o.ledger.reset()
	o.calmRounds, o.namings = 0, 1
	o.field, o.verdict, o.viewed, o.nextSweep = o.in.Model.Value(o.in.Machine), nil, 0, firstSweep
	o.first = state{model: o.field, at: raw.OfValue(o.field), pairing: o.newPairing()}
	o.states = append(o.states[:0], &o.first)
}

func (o *oracle) End() {}

func (o *oracle) Judge(calls []engine.Invocation) {
	if c := &calls[0]; !c.Concurrent {
		o.judgeLone(c)
		return
	}
	o.calls, o.ops = opsOf(calls, o.calls[:0], o.ops[:0])
	if len(o.ops) == 0 {
		return
	}
	o.requireStillClock()
	o.detach()
	result := o.sweep.All(o.ops, o.states, stepper{o}, linear.Limits{Steps: maxModelSteps, States: maxOpenStates})
	switch {
	case result.Verdict == linear.Illegal:
		o.failOrder(result)
	case result.Verdict == linear.Unknown || len(result.Ends) > maxStates:
		o.in.Runner.Fail(&engine.Failure{Cause: engine.Void, Message: "the model could be in too many states"})
	default:
		o.states = append(o.states[:0], result.Ends...)
		o.settle()
		o.namings = o.countNamings()
		if o.calmRounds++; !o.crowded() {
			o.calmRounds = 0
		}
		o.view(0)
	}
}

// judgeLone takes a call that overlapped none, which needs no copies: it moves or drops each state.
func (o *oracle) judgeLone(c *engine.Invocation) {
	var why refusal
	if s := o.states[0]; s == &o.first { // every call of a sequential run
		if !o.apply(s, c, false, &why) {
			o.fail(&verdict{refusals: []refusal{why}, state: s.model}, c)
		}
		return
	}
	last := o.states[len(o.states)-1]
	kept := o.states[:0]
	for _, s := range o.states {
		explained := &why
		if s != last || len(kept) > 0 {
			explained = nil
		}
		if o.apply(s, c, false, explained) {
			kept = append(kept, s)
		}
	}
	if len(kept) == 0 {
		o.fail(&verdict{refusals: []refusal{why}, state: last.model, others: len(o.states) - 1}, c)
		return
	}
	o.states = kept
	o.view(0)
}

func (o *oracle) failOrder(result linear.Result[*state]) {
	v := &verdict{state: result.Last.model, ordered: o.calls[0].Worker != o.calls[len(o.calls)-1].Worker}
	for _, op := range result.Order {
		v.order = append(v.order, o.calls[op].Serial)
	}
	for _, op := range result.Next {
		var why refusal
		if o.apply(o.clone(result.Last), o.calls[op], true, &why) {
			o.misuse("the model's %s is not deterministic; write a Post_ where several results are right", o.in.Plans[o.calls[op].Rule].Name)
		}
		v.refusals = append(v.refusals, why)
	}
	o.fail(v, o.calls[result.Next[0]])
}

func (o *oracle) fail(v *verdict, c *engine.Invocation) {
	o.verdict = v
	message := o.in.Plans[c.Rule].Name + " disagrees with the model"
	if v.ordered {
		message = "not linearizable: no order of the calls agrees with the model"
	}
	o.in.Runner.Fail(&engine.Failure{Cause: engine.Mismatch, Message: message, Serial: c.Serial})
}

// view shows the machine state i of the model.
func (o *oracle) view(i int) {
	o.viewed = i
	o.field.Set(o.states[i].model)
}

func (o *oracle) NextState(failed bool) (again, excused bool) {
	if len(o.states) == 1 {
		return false, false
	}
	next := o.viewed + 1
	if failed {
		o.states = slices.Delete(o.states, o.viewed, next)
		next--
	}
	again = next < len(o.states)
	o.view(next % len(o.states))
	return again, failed
}

func (o *oracle) Explain(f *engine.Failure, p report.Printer, trace *report.Trace, position map[uint32]int) {
	model, title := o.field, o.in.Model.Name
	if f.Cause == engine.Mismatch {
		o.explain("model", p, trace, position)
		if model = o.verdict.state; o.verdict.others > 0 {
			title += fmt.Sprintf(" (one of %d possible, none of which agrees)", o.verdict.others+1)
		}
	}
	if f.Cause <= engine.Panic && !o.in.Runner.Spent() {
		trace.Sections = append(trace.Sections, report.Section{Title: title, Lines: []string{p.Block(model)}})
	}
}
