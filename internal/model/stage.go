package model

import (
	"reflect"
	"slices"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
)

// A stage rehearses calls one after another on a second machine, and compares their results with
// those of the real run.
type stage struct {
	*judge
	understudy *instance.Instance
	standing   bool // the understudy has a machine, to be torn down
	pairs      pairing
	astray     bool // its pools have been given values that cannot be told from the real run's

	setup     *part
	at        *order // what the machine has been through; nil if that is of no further use
	rehearsed int

	// Of the last rehearsal:
	answer     answer
	difference *difference
	reason     string
}

type outcome int

const (
	agrees outcome = iota
	differs
	unfit // the call cannot be rehearsed here, which says nothing about the order
)

// reach puts the machine through an order that has agreed before, and returns the part that now
// does not, if any.
func (st *stage) reach(setup *part, o *order) (odd *part) {
	if st.at == o && st.setup == setup {
		return nil
	}
	st.strike()
	st.setup, st.pairs, st.standing, st.astray = setup, st.newPairing(), true, false
	if out := st.rehearse(setup, st.understudy.Setup); out.Failure != nil || out.Rejected {
		return setup
	}
	st.pairAdded(setup)
	for _, p := range o.parts() {
		if st.perform(p) != agrees {
			return p
		}
	}
	st.at = o
	return nil
}

// strike tears the machine down.
func (st *stage) strike() {
	st.at = nil
	for done := !st.standing; !done; {
		st.standing = false
		st.rehearse(&part{}, func() {
			st.understudy.Finish()
			done = true
		})
	}
}

func (st *stage) rehearse(p *part, f func()) (out engine.Rehearsal) {
	st.rehearsed++
	st.in.Watch(func() { out = st.understudy.Runner.Rehearse(p.Serial, p.choices, st.in.MayUnwind(), f) })
	return out
}

// perform makes the call p on the machine as it is.
func (st *stage) perform(p *part) outcome {
	st.at, st.reason = nil, ""
	plan := &st.in.Plans[p.Rule]
	c := engine.Invocation{Rule: p.Rule, Serial: p.Serial, Frame: st.understudy.Frame(p.Rule)}
	if stray, _ := st.pass(&p.Invocation, &st.pairs, plan.Params, c.Frame); stray != nil {
		st.reason = "an argument does not exist yet"
		return unfit
	}
	out := st.rehearse(p, func() { st.understudy.Invoke(st.understudy.Runner.Main(), &c) })
	switch {
	// In a round, pools stand still, while here each call sees what those before it took.
	case out.Misfit || (out.Rejected || st.astray) && slices.ContainsFunc(p.choices, isPick):
		st.reason = "draws other values"
		return unfit
	case out.Rejected:
		st.reason = "is rejected"
		return differs
	case out.Failure != nil:
		st.reason = "fails"
		return differs
	}
	st.answer = answer{plan.Method, plan.After(&c)}
	if st.difference = st.differ(&p.Invocation, st.answer, &st.pairs); st.difference != nil {
		return differs
	}
	st.pairAdded(p)
	return agrees
}

func isPick(c engine.Choice) bool { return c.Kind == engine.Pick }

// refusal says how the call p, just performed, did not agree.
func (st *stage) refusal(p *part) refusal {
	if st.reason != "" {
		return refusal{serial: p.Serial, reason: st.reason}
	}
	return st.refuse(&p.Invocation, st.answer, st.difference)
}

// pairAdded pairs the handles that p pooled by hand with those that its rehearsal did.
func (st *stage) pairAdded(p *part) {
	theirs := addedBy(st.understudy, p.Serial)
	if len(theirs) != len(p.added) {
		st.astray = true
		return
	}
	for i, handle := range p.added {
		if pool := st.in.PoolOf(reflect.TypeOf(handle)); pool >= 0 {
			st.pairs.pair(pair{st.ledger.number(handle), partner{pool, theirs[i]}})
		}
	}
}

// addedBy returns what Setup, the latest call, or a call of the latest round has given to Pool.Add.
func addedBy(in *instance.Instance, serial uint32, round ...engine.Invocation) (added []any) {
	if in.Home == nil {
		return nil
	}
	for _, a := range slices.Backward(in.Home.Additions()) {
		if a.Serial == serial {
			added = append(added, a.Value)
		} else if !slices.ContainsFunc(round, func(c engine.Invocation) bool { return c.Serial == a.Serial }) {
			break
		}
	}
	return added
}
