package model

import (
	"reflect"
	"slices"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/linear"
)

const (
	manyStates    = 8 // for each naming
	manyNamings   = 3
	maxCalmRounds = 24
)

// countNamings counts the ways in which the states have paired handles with plain partners.
// Two overlapping calls that each take the model's next number make two, which may never merge.
func (o *oracle) countNamings() int {
	if len(o.states) == 1 || len(o.in.Pools) == 0 {
		return 1
	}
	namings := map[string]bool{}
	for _, s := range o.states {
		plain := slices.DeleteFunc(slices.Clone(s.pairs), func(q pair) bool { return !q.isFlat() })
		namings[string(o.fingerprint(reflect.ValueOf(plain)))] = true
	}
	return len(namings)
}

func (o *oracle) crowded() bool { return len(o.states) > manyStates*o.namings }

// calm returns a call to drop, or -1. Once the states are many, more overlap would take them past
// the bound, and what the earlier rounds did would never be checked. So one worker is left for a
// while, whose calls can only rule states out; and once the namings are many, one makes new handles.
// A replay has its calls already.
func (o *oracle) calm(round []engine.Invocation) int {
	all := o.crowded() && o.calmRounds <= maxCalmRounds
	if !all && o.namings <= manyNamings || o.in.Runner.Replaying() {
		return -1
	}
	confined := func(c engine.Invocation) bool {
		return all || slices.ContainsFunc(o.in.Plans[c.Rule].Results, func(r call.Slot) bool { return o.in.PoolOf(r.Type) >= 0 })
	}
	first := slices.IndexFunc(round, confined)
	return slices.IndexFunc(round, func(c engine.Invocation) bool { return confined(c) && c.Worker != round[first].Worker })
}

func (st stepper) Try(s *state, op int) (*state, linear.Outcome) {
	c := st.calls[op]
	spec, m := &st.in.Plans[c.Rule].Spec, &st.methods[c.Rule]
	switch {
	case s.unknown && (spec.Pre != nil || spec.Ready != nil):
		return nil, linear.Forbidden
	case s.unknown:
		return s, linear.Runs
	case !st.holds(s, c, m.pre):
		return nil, linear.Forbidden
	case !st.holds(s, c, m.ready):
		return nil, linear.Waits
	case spec.Post != nil:
		return &state{unknown: true}, linear.Runs
	case spec.Step != nil:
		s = st.clone(s)
		st.ask(s, c, m.step)
	}
	return s, linear.Runs
}

func (o *oracle) Admit(round []engine.Invocation) (drop int, ok bool) {
	o.noteClock()
	if drop = o.calm(round); drop >= 0 {
		return drop, false
	}
	guarded := false
	workers := make([]int, 0, 32)
	o.calls = o.calls[:0]
	for i := range round {
		spec := &o.in.Plans[round[i].Rule].Spec
		guarded = guarded || spec.Pre != nil || spec.Ready != nil
		o.calls, workers = append(o.calls, &round[i]), append(workers, int(round[i].Worker))
	}
	if !guarded {
		return 0, true
	}
	o.detach()
	return linear.Offender(workers, o.states, stepper{o}, maxPlanSteps)
}
