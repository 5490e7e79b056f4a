package model

import (
	"reflect"
	"slices"
	"time"

	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/cpu"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/registry"
)

// A canary is an order that once explained a case.
type canary struct {
	setup part
	parts []*part
}

func (s *self) keepCanary() {
	if !slices.ContainsFunc(s.play.calls[s.play.canvassed:], func(p *part) bool { return !s.covered[p.Rule] }) {
		s.play.canvassed = len(s.play.calls)
		return
	}
	c := canary{setup: s.play.setup}
	for _, p := range s.witness.parts() {
		kept := *p
		kept.Frame = s.in.Detach(&p.Invocation)
		c.parts, s.covered[p.Rule] = append(c.parts, &kept), true
	}
	s.canaries = append(s.canaries, c)
}

// Map order shows a second time in one replay out of eight, at worst, so this many all but never miss it.
const determinismReplays = 100

// maxVetting bounds the repeats of a whole search, which may be long.
const maxVetting = time.Second

// vet checks that earlier cases still hold, which exposes a slow clock, and that the search which
// has just failed always goes the same way, since chance may have barred the right order at any step.
func (s *self) vet(outcomes []outcome) {
	for i := range s.canaries {
		c, o := &s.canaries[i], &order{}
		for _, p := range c.parts {
			o = o.then(p)
		}
		if odd := s.stage.reach(&c.setup, o); odd != nil {
			s.stage.stopAt(odd)
		}
	}
	for i, start := 0, cpu.RealTime(); i < determinismReplays && time.Duration(cpu.RealTime()-start) < maxVetting; i++ {
		s.search(0, &order{}, outcomes)
	}
}

// requireDeterminism ends the run with a usage error unless the system, run sequentially, always
// agrees with the longest order and always refuses the next calls in the same way. It returns the
// refusals. The thousands of replays that shrink a failure need not prove that each time.
func (s *self) requireDeterminism(longest *order, next []*part, outcomes []outcome) []refusal {
	replays := len(next)
	if !s.in.Runner.Replaying() || slices.ContainsFunc(next, func(p *part) bool { return !s.vetted[p.Rule] }) {
		s.vet(outcomes)
		replays = max(determinismReplays, 2*len(next))
	}
	refusals := make([]refusal, len(next))
	for replay := range replays {
		i := replay % len(next)
		if odd := s.stage.reach(&s.play.setup, longest); odd != nil {
			s.stage.stopAt(odd)
		}
		if s.stage.perform(next[i]) == agrees {
			s.stage.stopAt(next[i])
		}
		if now := s.stage.refusal(next[i]); replay < len(next) {
			refusals[i] = now
		} else if !s.alike(refusals[i], now) {
			s.stage.stopAt(next[i])
		}
	}
	for _, p := range next {
		s.vetted[p.Rule] = true
	}
	return refusals
}

// alike reports whether two rehearsals answered in the same way. Their handles need not be the same.
func (s *self) alike(a, b refusal) bool {
	same := func(x, y reflect.Value) bool { return compare.Equal(x, y, anyHandle{s.in.Registry}) }
	return a.reason == b.reason && slices.EqualFunc(a.results, b.results, same) && (a.reason != "" || same(a.want, b.want))
}

type anyHandle struct{ *registry.Registry }

func (h anyHandle) Is(t reflect.Type) bool      { return h.PoolOf(t) >= 0 || instance.Live(t) }
func (anyHandle) Match(a, b reflect.Value) bool { return a.IsZero() == b.IsZero() }

func (st *stage) stopAt(odd *part) {
	if odd.Serial == 0 {
		st.misuse("with no model, hegel replays calls on a second machine while the first is still in use, and that one's Setup failed; " +
			"give each machine resources of its own, or add a model")
	}
	name := st.in.Plans[odd.Rule].Name
	st.misuse(
		"%[1]s is not deterministic: the same calls in the same order give it different results (map order, a clock, randomness, state that machines share), "+
			"so the system cannot be its own specification; replace it with a Rule_%[1]s that returns something stable, "+
			"turn it off with hegel:\"rule=%[1]s,weight=0\", or add a model with a Post_%[1]s", name)
}
