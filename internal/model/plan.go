package model

import (
	"slices"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/linear"
)

const (
	manyStates    = 8
	maxCalmRounds = 24
)

// calm returns a call to drop, or -1, so that one worker is left while the states are many. Overlap
// would multiply them past the bound, and what the earlier rounds did would never be checked; calls
// in sequence can only rule states out. A replay has its calls already.
func (o *oracle) calm(round []engine.Invocation) int {
	if len(o.states) <= manyStates || o.calmRounds > maxCalmRounds || o.in.Runner.Replaying() {
		return -1
	}
	return slices.IndexFunc(round, func(c engine.Invocation) bool { return c.Worker != round[0].Worker })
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
