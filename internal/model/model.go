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
	maxStates     = 64  // carried from one round to the next
	maxOpenStates = 512 // within a round
	maxModelSteps = 20_000
	maxPlanSteps  = 2_000
)

// An oracle keeps every state that the model can be in. There is one, in the machine's own field,
// until the first concurrent round.
type oracle struct {
	judge
	copier *deep.Copier
	first  state
	states []*state
	field  reflect.Value // the machine's model

	viewed    int // the state that the invariants are looking at
	inspected bool

	calls []*engine.Invocation // being judged or planned
	ops   []linear.Op
}

// New returns the oracle of a machine that has a model.
func New(in *instance.Instance) instance.Oracle {
	// Handles that the model was merely given are the system's own, and must not be copied with it.
	theirs := func(t reflect.Type) bool { return in.PoolOf(t) >= 0 && in.Partners[t] != t }
	return &oracle{judge: judge{in: in}, copier: deep.New(deep.Shared{Field: instance.IsShared, Type: theirs})}
}

func (o *oracle) Begin() {
	o.ledger.reset()
	o.field, o.verdict, o.viewed = o.in.Model.Value(o.in.Machine), nil, 0
	o.first = state{model: o.field, at: raw.OfValue(o.field), pairing: o.newPairing()}
	o.states = append(o.states[:0], &o.first)
}

func (o *oracle) End() {}

func (o *oracle) Prepare(c *engine.Invocation) bool {
	plan := &o.in.Plans[c.Rule]
	spec := &plan.Spec
	// In a round, others may enable the call. Admit decides that, unless a Gen_ needs to know now.
	if !c.Concurrent || spec.Gen != nil || plan.Gen != nil {
		if !o.holdsEverywhere(c, spec.Pre, false) || !c.Concurrent && !o.holdsEverywhere(c, spec.Ready, false) {
			return false
		}
	}
	if spec.Gen == nil {
		return true
	}
	s := o.states[0]
	frame := o.in.Generate(spec.Gen, s.at)
	for i, result := range spec.Gen.Results {
		if !s.translateBack(plan.Params[i].Value(c.Frame), result.Value(frame)) {
			return false
		}
	}
	return true
}

func (o *oracle) Allows(c *engine.Invocation) bool {
	spec := &o.in.Plans[c.Rule].Spec
	return c.Concurrent || o.holdsEverywhere(c, spec.Pre, true) && o.holdsEverywhere(c, spec.Ready, true)
}

// holdsEverywhere asks a Pre_ or Ready_ in every state, if it is the sort with arguments or without.
func (o *oracle) holdsEverywhere(c *engine.Invocation, guard *registry.Method, withArgs bool) bool {
	if guard == nil || len(guard.Params) > 0 != withArgs {
		return true
	}
	for _, s := range o.states {
		if !o.holds(s, c, guard) {
			return false
		}
	}
	return true
}

func (o *oracle) holds(s *state, c *engine.Invocation, guard *registry.Method) bool {
	return guard == nil || guard.Bool(o.ask(s, c, guard).frame)
}

// ask calls a method of the model with the arguments of c.
func (o *oracle) ask(s *state, c *engine.Invocation, m *registry.Method) answer {
	frame := o.in.Scratch(m)
	if !o.pass(c, &s.pairing, m.Params, frame) {
		o.requireOwnTypes(c, m)
	}
	o.in.Call(m, s.at, frame)
	return answer{m, frame}
}

// requireOwnTypes ends the run if a handle with no partner cannot stand for itself.
func (o *oracle) requireOwnTypes(c *engine.Invocation, m *registry.Method) {
	for i, param := range m.Params {
		if t := o.in.Plans[c.Rule].Params[i].Type; !t.AssignableTo(param.Type) {
			o.in.Stop(&engine.Failure{Cause: engine.Misuse, Message: fmt.Sprintf(
				"the model's %s needs its own %s for a %s that it has never returned; pool only what rules with model methods return",
				m.Name, registry.TypeName(param.Type), registry.TypeName(t))})
		}
	}
}

// apply advances s by c, and says why if the results of c are not the model's.
func (o *oracle) apply(s *state, c *engine.Invocation, guarded bool, why *refusal) bool {
	spec := &o.in.Plans[c.Rule].Spec
	reason := ""
	switch {
	case guarded && !o.holds(s, c, spec.Pre):
		reason = spec.Pre.Name + " is false"
	case guarded && !o.holds(s, c, spec.Ready):
		reason = "blocks, as " + spec.Ready.Name + " is false"
	case spec.Post != nil && !o.post(s, c):
		reason = spec.Post.Name + " is false"
	case spec.Step != nil:
		a := o.ask(s, c, spec.Step)
		d, differs := o.differ(c, a, &s.pairing)
		if differs && why != nil {
			*why = o.refuse(c, a, d)
		}
		return !differs
	}
	if reason != "" && why != nil {
		*why = refusal{serial: c.Serial, reason: reason}
	}
	return reason == ""
}

// post shows a Post_ the arguments and results of c as they were on its return.
func (o *oracle) post(s *state, c *engine.Invocation) bool {
	plan := &o.in.Plans[c.Rule]
	m := plan.Spec.Post
	frame := o.in.Scratch(m)
	for i, param := range m.Params {
		var v reflect.Value
		if i < len(plan.Params) {
			v = plan.Params[i].Value(plan.After(c))
		} else {
			v = plan.Results[i-len(plan.Params)].Value(plan.After(c))
		}
		if o.in.Mutable(v.Type()) {
			v = o.in.Snapshots.Snapshot(v)
		}
		s.translate(param.Value(frame), v)
	}
	o.in.Call(m, s.at, frame)
	return m.Bool(frame)
}

func (o *oracle) Judge(calls []engine.Invocation) {
	if c := &calls[0]; len(o.states) == 1 && !c.Concurrent {
		var why refusal
		s := o.states[0]
		if !o.apply(s, c, false, &why) {
			o.fail(&verdict{refusals: []refusal{why}, state: s.model}, c)
		} else if s != &o.first {
			o.view(0)
		}
		return
	}
	o.calls, o.ops = opsOf(calls, o.calls[:0], o.ops[:0])
	if len(o.ops) == 0 {
		return
	}
	o.detach()
	result := linear.All(o.ops, o.states, stepper{o}, linear.Limits{Steps: maxModelSteps, States: maxOpenStates})
	switch {
	case result.Verdict == linear.Illegal:
		o.failOrder(result)
	case result.Verdict == linear.Unknown || len(result.Ends) > maxStates:
		o.in.Runner.Fail(&engine.Failure{Cause: engine.Void, Message: "the model could be in too many states"})
	default:
		o.states = append(o.states[:0], result.Ends...)
		o.view(0)
	}
}

func (o *oracle) failOrder(result linear.Result[*state]) {
	v := &verdict{state: result.Last.model, ordered: o.calls[0].Worker != o.calls[len(o.calls)-1].Worker}
	for _, op := range result.Order {
		v.order = append(v.order, o.calls[op].Serial)
	}
	for _, op := range result.Next {
		var why refusal
		if o.apply(o.clone(result.Last), o.calls[op], true, &why) {
			o.in.Stop(&engine.Failure{Cause: engine.Misuse, Message: fmt.Sprintf(
				"the model's %s is not deterministic; write a Post_ where several results are right", o.in.Plans[o.calls[op].Rule].Name)})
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
	model := o.field
	if f.Cause == engine.Mismatch {
		o.explain("model", p, trace, position)
		model = o.verdict.state
	}
	if f.Cause <= engine.Panic && !o.in.Runner.Spent() {
		trace.Sections = append(trace.Sections, report.Section{Title: o.in.Model.Name, Lines: []string{p.Block(model)}})
	}
}
