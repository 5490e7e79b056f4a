package model

import (
	"cmp"
	"reflect"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/registry"
)

func (o *oracle) Prepare(c *engine.Invocation) bool {
	plan := &o.in.Plans[c.Rule]
	spec, m := &plan.Spec, &o.methods[c.Rule]
	// In a round, others may enable the call. Admit decides that, unless a Gen_ needs to know now.
	if !c.Concurrent || spec.Gen != nil || plan.Gen != nil {
		if !o.holdsEverywhere(c, m.pre, false) || !c.Concurrent && !o.holdsEverywhere(c, m.ready, false) {
			return false
		}
	}
	if spec.Gen == nil {
		return true
	}
	s := o.states[0]
	frame := o.in.Generate(spec.Gen, s.at)
	t := translation{pairing: &s.pairing, back: true}
	for i, result := range spec.Gen.Results {
		t.store(plan.Params[i].Value(c.Frame), result.Value(frame))
	}
	return !t.lost
}

func (o *oracle) Allows(c *engine.Invocation) bool {
	m := &o.methods[c.Rule]
	return c.Concurrent || o.holdsEverywhere(c, m.pre, true) && o.holdsEverywhere(c, m.ready, true)
}

// holdsEverywhere asks a Pre_ or Ready_ in every state, if it is the sort with arguments or without.
func (o *oracle) holdsEverywhere(c *engine.Invocation, guard answer, withArgs bool) bool {
	if guard.method == nil || len(guard.method.Params) > 0 != withArgs {
		return true
	}
	for _, s := range o.states {
		if !o.holds(s, c, guard) {
			return false
		}
	}
	return true
}

func (o *oracle) holds(s *state, c *engine.Invocation, guard answer) bool {
	if guard.method == nil {
		return true
	}
	o.ask(s, c, guard)
	return guard.method.Bool(guard.frame)
}

// ask calls a method of the model with the arguments of c.
func (o *oracle) ask(s *state, c *engine.Invocation, a answer) {
	if len(a.method.Params) > 0 {
		if stray, lost := o.pass(c, &s.pairing, a.method.Params, a.frame); lost {
			o.stopAtStray(a.method, stray)
		}
	}
	o.in.Call(a.method, s.at, a.frame)
}

// stopAtStray ends the run at a handle that has no partner and cannot stand for itself.
func (o *oracle) stopAtStray(m *registry.Method, handle reflect.Type) {
	o.misuse("the model's %s needs its own %s for a %s that it has never returned; pool only what rules with model methods return",
		m.Name, registry.TypeName(cmp.Or(o.in.Partners[handle], handle)), registry.TypeName(handle))
}

// apply advances s by c, and reports whether the results of c are the model's. If not, it may say why.
func (o *oracle) apply(s *state, c *engine.Invocation, guarded bool, why *refusal) bool {
	m, post := &o.methods[c.Rule], o.in.Plans[c.Rule].Spec.Post
	var denied *registry.Method
	switch {
	case guarded && !o.holds(s, c, m.pre):
		denied = m.pre.method
	case guarded && !o.holds(s, c, m.ready):
		denied = m.ready.method
	case post != nil && !o.post(s, c):
		denied = post
	case m.step.method != nil:
		o.ask(s, c, m.step)
		d := o.differ(c, m.step, &s.pairing)
		if d != nil && why != nil {
			*why = o.refuse(c, m.step, d)
		}
		return d == nil
	}
	if denied != nil && why != nil {
		*why = refusal{serial: c.Serial, reason: denied.Name + " is false"}
		if denied == m.ready.method {
			why.reason = "blocks, as " + why.reason
		}
	}
	return denied == nil
}

// post shows a Post_ the arguments and results of c as they were on its return.
func (o *oracle) post(s *state, c *engine.Invocation) bool {
	plan := &o.in.Plans[c.Rule]
	m := plan.Spec.Post
	frame := o.in.Scratch(m)
	t := translation{pairing: &s.pairing}
	for i, param := range m.Params {
		var v reflect.Value
		// The model knows a new handle among the results by the system's own value from now on.
		if t.adopt = i >= len(plan.Params); t.adopt {
			v = plan.Results[i-len(plan.Params)].Value(plan.After(c))
		} else {
			v = plan.Params[i].Value(plan.After(c))
		}
		if o.in.Mutable(v.Type()) {
			v = o.in.Snapshots.Snapshot(v)
		}
		if t.store(param.Value(frame), v); t.lost && !t.adopt {
			o.stopAtStray(m, t.stray)
		}
	}
	if t.lost {
		return false // the system has returned a handle that the model never made
	}
	o.in.Call(m, s.at, frame)
	return m.Bool(frame)
}
