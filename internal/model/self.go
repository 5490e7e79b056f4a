package model

import (
	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/linear"
	"github.com/hegel/hegel/report"
)

// Bounds on the search when the system is its own specification.
const (
	maxRehearsed = 50_000 // calls, to explain one round
	// Without states to merge, the orders of a whole case multiply, so most cases have few rounds.
	maxShortRounds = 4
	// Each wrong guess replays the case from its start, so a case ends once its rehearsals come to
	// this many for each call, besides a first allowance.
	rehearsalsPerCall, freeRehearsals = 16, 2_000
)

// A self takes the system, run sequentially, as the specification. A system cannot be copied, so a
// state is an order of calls, and to reach it they are rehearsed on a fresh machine. One order that
// explains the case so far is enough; only when it cannot be extended are the others searched.
type self struct {
	judge
	stage *stage

	play    *play
	witness *order // explains play.calls[:witness.length]
	rounds  int    // concurrent ones still allowed in this case
	began   int    // the stage's count of rehearsals, when this case began
	clock   int64  // later than every call so far
	// canaries are plays that were explained, one for each rule. See requireDeterminism.
	canaries []canary
	covered  []bool
	vetted   []bool // by rule: it has been refused, and the refusal stood up to every replay
}

// A play is a case as the system ran it.
type play struct {
	setup     part
	calls     []*part
	ops       []linear.Op
	prelude   int // calls before the first round
	canvassed int // calls whose rules are known to have a canary
}

// A part is a call, or Setup, with all that it takes to do it again.
type part struct {
	engine.Invocation
	choices engine.Tape // what it drew
	added   []any       // handles that it gave to Pool.Add
}

// An order is a sequence of calls, as a list that grows at the end.
type order struct {
	before *order
	last   *part
	length int
}

func (o *order) then(p *part) *order { return &order{o, p, o.length + 1} }

func (o *order) parts() []*part {
	parts := make([]*part, o.length)
	for ; o.length > 0; o = o.before {
		parts[o.length-1] = o.last
	}
	return parts
}

// NewSelf returns the oracle of a machine that has a system and no model.
func NewSelf(in *instance.Instance) instance.Oracle {
	s := &self{judge: judge{in: in, ledger: newLedger(in.Registry, nil)}, covered: make([]bool, len(in.Plans)), vetted: make([]bool, len(in.Plans))}
	s.stage = &stage{judge: &s.judge, understudy: in.Understudy()}
	return s
}

func (s *self) Begin() {
	s.noteClock()
	s.ledger.reset()
	s.play = &play{setup: part{choices: s.in.Runner.SetupChoices(), added: addedBy(s.in, 0)}}
	s.witness, s.verdict, s.clock, s.began = &order{}, nil, 0, s.stage.rehearsed
	s.rounds = 1 + int(s.in.Runner.Seed%maxShortRounds)
	if s.in.Runner.Seed>>8%8 == 0 {
		s.rounds = s.in.Config.Steps
	}
}

func (s *self) End() { s.stage.strike() }

func (s *self) Prepare(*engine.Invocation) bool       { return true }
func (s *self) Allows(*engine.Invocation) bool        { return true }
func (s *self) Admit([]engine.Invocation) (int, bool) { return 0, true }
func (s *self) NextState(bool) (again, excused bool)  { return false, false }

func (s *self) Judge(calls []engine.Invocation) {
	p := s.play
	for i := range calls {
		if c := &calls[i]; c.Status == engine.Completed {
			s.record(c, calls)
		}
	}
	if calls[0].Concurrent {
		if s.rounds--; s.rounds == 0 || s.stage.rehearsed-s.began > freeRehearsals+rehearsalsPerCall*len(p.calls) {
			s.in.Runner.EndAfter(2) // lone calls, or one more round, can see what this one left
		}
	} else if s.witness.length == 0 {
		p.prelude = len(p.calls)
		return // a sequential beginning needs no explaining until something follows it
	}
	from := s.witness.length
	result, r := s.search(from, s.witness, nil)
	if result.Verdict != linear.Legal && from > 0 {
		result, r = s.search(0, &order{}, nil)
	}
	switch {
	case result.Verdict == linear.Legal:
		s.witness = result.Last
		s.keepCanary()
	case r.unsure || result.Verdict == linear.Unknown:
		s.in.Runner.Fail(&engine.Failure{Cause: engine.Void, Message: "the calls could have run in too many orders"})
	case len(result.Order) < p.prelude: // these ran one after another in the real run too
		s.stage.stopAt(p.calls[result.Next[0]])
	default:
		next := make([]*part, len(result.Next))
		for i, op := range result.Next {
			next[i] = p.calls[op]
		}
		s.fail(result.Last, next, r.outcomes)
	}
}

func (s *self) record(c *engine.Invocation, step []engine.Invocation) {
	p := &part{Invocation: *c, added: addedBy(s.in, c.Serial, step...)}
	if s.in.MayUnwind() {
		p.choices = s.in.Runner.Draws(c)
	}
	// Calls are moved clear of earlier steps, which a coarse clock might not do and a lone call needs.
	shift := int64(c.Round+1) << 8
	op := linear.Op{Worker: int(c.Worker), Start: c.Start + shift, End: c.End + shift}
	if !c.Concurrent {
		op.Start, op.End = s.clock+1, s.clock+1
	}
	s.clock = max(s.clock, op.End)
	s.play.calls, s.play.ops = append(s.play.calls, p), append(s.play.ops, op)
}

// search looks for an order of the calls from the given one on, to follow start.
// If it is a repeat, it must come to the expected outcomes.
func (s *self) search(from int, start *order, expected []outcome) (linear.Result[*order], *rehearser) {
	r := &rehearser{expected: expected, stage: s.stage, setup: &s.play.setup, calls: s.play.calls[from:], limit: s.stage.rehearsed + maxRehearsed}
	return linear.First(s.play.ops[from:], start, r, linear.Limits{Steps: maxRehearsed}), r
}

// A rehearser lets package linear try calls on the stage.
type rehearser struct {
	*stage
	setup  *part
	calls  []*part
	limit  int
	unsure bool // an order was dismissed that may have been legal

	outcomes, expected []outcome // of each step
}

func (r *rehearser) Key([]byte, *order) ([]byte, bool) { return nil, false }

func (r *rehearser) Step(o *order, op int) (*order, bool) {
	if r.rehearsed > r.limit {
		r.unsure = true
		return nil, false
	}
	if odd := r.reach(r.setup, o); odd != nil {
		r.stopAt(odd)
	}
	outcome := r.perform(r.calls[op])
	if n := len(r.outcomes); n < len(r.expected) && r.expected[n] != outcome {
		r.stopAt(r.calls[op])
	}
	r.outcomes = append(r.outcomes, outcome)
	if outcome == unfit { // the search can no longer find a failure, so it deserves less
		r.unsure, r.limit = true, min(r.limit, r.rehearsed+freeRehearsals)
	}
	if outcome != agrees {
		return nil, false
	}
	r.at = o.then(r.calls[op])
	return r.at, true
}

func (s *self) fail(longest *order, next []*part, outcomes []outcome) {
	if s.clockLeapt() {
		s.misuse("virtual time passed during a case, and the calls that hegel replays to check it share that clock, " +
			"so the system cannot be its own specification; add a model")
	}
	v := &verdict{ordered: true}
	for _, p := range longest.parts() {
		v.order = append(v.order, p.Serial)
	}
	v.refusals = s.requireDeterminism(longest, next, outcomes)
	s.verdict = v
	s.in.Runner.Fail(&engine.Failure{Cause: engine.Mismatch, Serial: next[0].Serial,
		Message: "not linearizable: no sequential order of the calls gives these results"})
}

func (s *self) Explain(f *engine.Failure, p report.Printer, trace *report.Trace, position map[uint32]int) {
	if f.Cause == engine.Mismatch {
		s.explain("in sequence", p, trace, position)
	}
}
