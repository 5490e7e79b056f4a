package model

import (
	"reflect"

	"github.com/hegel/hegel/internal/raw"
)

// A state is one value that the model may have.
type state struct {
	model reflect.Value // addressable
	at    raw.Addr
	pairing
	unknown bool // in a plan: a Post_ has moved it, on results that nobody has yet
}

// whole is a state as one value, so that partners that point into the model are copied with it.
type whole struct {
	Model any
	Pairs []pair
}

func (s *state) whole() reflect.Value {
	if len(s.pairs) == 0 {
		return s.model.Addr()
	}
	return reflect.ValueOf(&whole{s.model.Addr().Interface(), s.pairs})
}

func (o *oracle) clone(s *state) *state {
	c := &state{pairing: o.newPairing(), unknown: s.unknown}
	copied := o.copier.Clone(s.whole())
	if len(s.pairs) > 0 {
		w := copied.Interface().(*whole)
		copied, c.pairs = reflect.ValueOf(w.Model), w.Pairs
	}
	c.model = copied.Elem()
	c.at = raw.OfValue(c.model)
	return c
}

// detach moves the first state out of the machine's field, which from now on only shows states.
func (o *oracle) detach() {
	if o.states[0] != &o.first {
		return
	}
	if !o.inspected {
		o.inspected = true
		o.requirePlain(&o.first)
	}
	o.states[0] = o.clone(&o.first)
	o.settle()
}

func (o *oracle) requirePlain(s *state) {
	if found := o.copier.Inspect(s.model.Addr(), o.in.Model.Name).Unsafe; len(found) > 0 {
		o.misuse("%s is %s, but a concurrent run copies the model; make it plain data, or tag that field hegel:\"shared\" if it never changes",
			found[0].Path, found[0].What)
	}
}

// A stepper lets package linear try the calls being judged, or planned, on states.
type stepper struct{ *oracle }

func (st stepper) Step(s *state, op int) (*state, bool) {
	return st.StepInPlace(st.clone(s), op)
}

func (st stepper) StepInPlace(s *state, op int) (*state, bool) {
	return s, st.apply(s, st.calls[op], true, nil)
}

func (st stepper) Key(buf []byte, s *state) ([]byte, bool) {
	if s.unknown {
		return append(buf, 0), true
	}
	key, exact := st.copier.Fingerprint(append(buf, 1), s.whole())
	if !exact {
		st.requirePlain(s)
	}
	return key, exact
}
