package engine

import (
	"math"
	"slices"

	"github.com/hegel/hegel/internal/sched"
)

// A Schedule is the interleaving of a case: its departures from running each goroutine for as long
// as it can run. Any Schedule replays with any tape, since a decision that does not fit is ignored.
type Schedule []Decision

// A Decision is a [sched.Decision] placed by a call's serial number, which survives the deletion
// and moving of other calls.
type Decision struct {
	Kind sched.Kind
	// Call is the call in which a worker's decision is taken. That of any other goroutine names the
	// first call of its step, or is 0 in Setup, or AfterSteps.
	Call      uint32
	Goroutine int // 0 for the main one, Caller, or the number of one that the system started
	Point     int
	Value     int
}

const (
	// Caller is the Goroutine of a Decision that belongs to whichever worker makes its call.
	Caller = 1
	// AfterSteps is the Call of what happens in Teardown and cleanups.
	AfterSteps = math.MaxUint32
)

// Preemptions counts the decisions that stop a goroutine in the middle of its work.
func (s Schedule) Preemptions() (n int) {
	for _, d := range s {
		if d.Kind == sched.Preempt && d.Point > 0 {
			n++
		}
	}
	return n
}

// AppendTo returns tape with s at its end, as a group of five integers for each decision.
func (s *Schedule) AppendTo(tape Tape) Tape {
	if s == nil {
		return tape
	}
	tape = append(slices.Clip(tape), Choice{Kind: Scheduling})
	for _, d := range *s {
		tape = append(tape, Choice{Kind: Group, Depth: 1})
		for _, v := range [...]int64{int64(d.Kind), int64(int32(d.Call)), int64(d.Goroutine), int64(d.Point), int64(d.Value)} {
			tape = append(tape, Choice{Kind: Int, Value: v, Depth: 2})
		}
	}
	return tape
}

// CutSchedule undoes [Schedule.AppendTo]. The Schedule is nil if t has none.
func (t Tape) CutSchedule() (Tape, *Schedule) {
	at := slices.IndexFunc(t, func(c Choice) bool { return c.Kind == Scheduling && c.Depth == 0 })
	if at < 0 {
		return t, nil
	}
	s, end := Schedule{}, t.End(at)
	for i := at + 1; i < end; i = t.End(i) {
		if v := t[i+1 : t.End(i)]; len(v) == 5 {
			s = append(s, Decision{sched.Kind(v[0].Value), uint32(v[1].Value), int(v[2].Value), int(v[3].Value), int(v[4].Value)})
		}
	}
	return append(t[:at:at], t[end:]...), &s
}

// A stage matches the scheduler's steps and goroutines with the calls of a case.
type stage struct {
	firstCalls []int // of each step after Setup, as places in the log; -1 once the steps are over
	planned    map[uint32][]Decision
}

func (s *stage) reset(schedule *Schedule) {
	s.firstCalls = s.firstCalls[:0]
	if clear(s.planned); schedule == nil {
		return
	}
	if s.planned == nil {
		s.planned = map[uint32][]Decision{}
	}
	for _, d := range *schedule {
		s.planned[d.Call] = append(s.planned[d.Call], d)
	}
}

// callsOf returns the calls of one of the scheduler's steps.
func (r *Runner) callsOf(step int) []Invocation {
	if step == 0 || r.stage.firstCalls[step-1] < 0 {
		return nil
	}
	calls, n := r.calls[r.stage.firstCalls[step-1]:], 1
	for n < len(calls) && calls[0].Concurrent && calls[n].Concurrent && calls[n].Round == calls[0].Round {
		n++
	}
	return calls[:n]
}

// positions yields each call of a step, and where it is for the scheduler.
func positions(calls []Invocation) func(yield func(*Invocation, sched.Position) bool) {
	return func(yield func(*Invocation, sched.Position) bool) {
		var at sched.Position
		for i := range calls {
			c := &calls[i]
			if c.Concurrent {
				if i == 0 || c.Worker != calls[i-1].Worker {
					at = sched.Position{Goroutine: at.Goroutine + 1}
				}
				at.Call++
			}
			if !yield(c, at) {
				return
			}
		}
	}
}

// beginStep starts the scheduler's step for the calls from the given one on, or for the case's
// ending if that is -1, and has it follow what the schedule says of them.
func (r *Runner) beginStep(firstCall int) {
	if r.inside.Step(); r.inside.Now() == 0 {
		r.Fail(&Failure{Cause: Void}) // control is lost, so the sooner the case ends the better
	}
	r.stage.firstCalls = append(r.stage.firstCalls, firstCall)
	if len(r.stage.planned) > 0 {
		if firstCall < 0 {
			r.followDecisions(AfterSteps, sched.Position{})
		}
		for c, at := range positions(r.callsOf(len(r.stage.firstCalls))) {
			r.followDecisions(c.Serial, at)
		}
	}
	r.Perform(true)
}

func (r *Runner) followDecisions(serial uint32, caller sched.Position) {
	for _, d := range r.stage.planned[serial] {
		at := sched.Position{Goroutine: d.Goroutine}
		if d.Goroutine == Caller {
			at = caller
		}
		at.Point = d.Point
		r.inside.Follow(sched.Decision{Kind: d.Kind, Position: at, Value: d.Value})
	}
}

// callAt returns the call that a goroutine is making at a position, or nil.
func callAt(calls []Invocation, at sched.Position) *Invocation {
	for c, place := range positions(calls) {
		if place.Goroutine == at.Goroutine && place.Call == at.Call {
			return c
		}
	}
	return nil
}

// recorded turns the scheduler's account of its decisions into ours.
func (r *Runner) recorded(steps sched.Schedule) *Schedule {
	s := Schedule{}
	for step, decisions := range steps {
		calls := r.callsOf(step)
		for _, d := range decisions {
			ours := Decision{Kind: d.Kind, Goroutine: d.Goroutine, Point: d.Point, Value: d.Value}
			if c := callAt(calls, d.Position); c != nil {
				ours.Call, ours.Goroutine = c.Serial, Caller
			} else if len(calls) > 0 {
				ours.Call = calls[0].Serial
			} else if step > 0 {
				ours.Call = AfterSteps
			}
			s = append(s, ours)
		}
	}
	return &s
}

// dateZero keeps the seconds of a date within an int of 32 bits. It is 2020-01-01 UTC.
const dateZero = 1577836800

// dateOf keeps the start of a case's clock as a Decision, in seconds and nanoseconds.
func dateOf(c sched.Clock) Decision {
	d := Decision{Kind: sched.Date, Point: int(c.Start/1e9 - dateZero), Value: int(c.Start % 1e9)}
	if c.Rewound {
		d.Kind = sched.Rewind
	}
	return d
}

func isDate(d Decision) bool { return d.Kind == sched.Date || d.Kind == sched.Rewind }

// Start returns the Unix nanosecond at which s starts the case's clock, or 0 for the present.
func (s Schedule) Start() int64 {
	if i := slices.IndexFunc(s, isDate); i >= 0 {
		return (int64(s[i].Point)+dateZero)*1e9 + int64(s[i].Value)
	}
	return 0
}

// Rewound reports whether s is of a case that read an earlier time than a case before it.
func (s Schedule) Rewound() bool {
	return slices.ContainsFunc(s, func(d Decision) bool { return d.Kind == sched.Rewind })
}

// Undated returns a Schedule like s that starts the clock at the present.
func (s Schedule) Undated() *Schedule { return new(slices.DeleteFunc(slices.Clone(s), isDate)) }
