package instance

import (
	"context"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/cpu"
	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/journal"
	"github.com/hegel/hegel/internal/pool"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tb"
	"github.com/hegel/hegel/report"
)

// A Subject is a machine with all that its cases need.
type Subject struct {
	*Blueprint
	Factory Factory
	Config  engine.Config
	Host    *tb.Host
	// Doubtful says that the prototype holds pointers, so that a copy may not behave like it.
	Doubtful bool
	// Dictation, if set, gives the values of every case in place of generators.
	Dictation Dictation
	// Announce, if set, is given each call and note as text, before the call is made.
	Announce func(line string)
	// NewOracle, if set, makes the judge of an instance's results.
	NewOracle func(*Instance) Oracle
}

// An Oracle judges results against a specification. It fails the case through the Runner.
type Oracle interface {
	// Begin follows Setup, and End follows the case.
	Begin()
	End()
	// Prepare comes before the arguments of c are drawn, and Allows after. Either may refuse c.
	// Prepare draws the arguments itself if the model has a Gen_ for the rule.
	Prepare(c *engine.Invocation) bool
	Allows(c *engine.Invocation) bool
	// Admit and NextState are as in [engine.Machine].
	Admit(round []engine.Invocation) (drop int, ok bool)
	NextState(failed bool) (again, excused bool)
	// Judge takes a round, or a lone call.
	Judge(calls []engine.Invocation)
	// Explain adds to the trace of a failure, whose calls have the given positions by serial number.
	Explain(f *engine.Failure, p report.Printer, trace *report.Trace, position map[uint32]int)
}

// An Instance holds the machine of the current case of one Runner.
type Instance struct {
	*Subject
	Runner *engine.Runner
	// Machine is the address of the user's struct.
	Machine raw.Addr
	// Home is nil if the machine has no pools.
	Home *pool.Home
	// Original makes the next case run on the prototype itself.
	Original bool

	plans      []Plan      // the Blueprint's, nearer to hand
	attended   bool        // calls are copied, timed, dictated or announced, or on virtual time
	mould      *deep.Mould // of the prototype
	oracle     Oracle
	hands      []hand // by worker
	arenas     []call.Arena
	scratch    []scratch
	checks     []scratch // by invariant
	scope      *tb.Scope // nil if no method takes a T
	sut        raw.Addr
	understudy bool // its failures are not reported
	judged     bool // results will be compared
	snapshots  bool // arguments and results are being copied

	_ [cpu.CacheLine]byte // workers read what is above, and the main worker writes what is below
	lifecycle
}

// A scratch is the one frame in which the main worker calls a method.
type scratch struct {
	*registry.Method
	frame raw.Addr
}

// A hand is what one worker needs to run user code.
type hand struct {
	worker *engine.Worker
	home   *pool.Home
	t      *tb.T
	desk   tb.Desk
	spent  []time.Duration // in each rule, if the Host is Counting
}

// New returns an Instance of s, with a Runner of its own.
func New(s *Subject) *Instance {
	in := &Instance{Subject: s, plans: s.Plans}
	engine.NewRunner(s.Config, func(r *engine.Runner) engine.Machine {
		in.Runner = r
		return in
	})
	workers := in.Runner.Workers()
	in.hands = make([]hand, len(workers))
	if len(s.Pools) > 0 {
		in.Home = pool.NewHome(in.Runner, len(workers), &in.hands[0].desk.Journal)
	}
	for i, w := range workers {
		in.equip(&in.hands[i], w)
	}
	in.arenas = make([]call.Arena, len(s.Plans))
	for i := range s.Plans {
		layout, width := s.Plans[i].Layout, s.Plans[i].Width()
		if s.Config.Concurrent { // workers would take turns at a cache line that their frames shared
			width += int((cpu.CacheLine + layout.Size() - 1) / layout.Size())
		}
		in.arenas[i] = call.NewArena(layout, width)
	}
	for _, inv := range s.Invariants {
		in.checks = append(in.checks, scratch{inv.Method, inv.Layout.New(1)})
	}
	if s.NewOracle != nil {
		in.oracle, in.judged = s.NewOracle(in), true
	}
	return in
}

// Understudy returns another instance of the same machine, on which calls can be rehearsed.
func (in *Instance) Understudy() *Instance {
	s := *in.Subject
	s.NewOracle, s.Announce, s.Config.Concurrent = nil, nil, false
	other := New(&s)
	other.judged, other.understudy = true, true
	return other
}

// MayUnwind reports whether the machine's methods can reject or fail a call by ending its goroutine.
func (in *Instance) MayUnwind() bool {
	return in.usesT || in.Factory.Func != nil && len(in.Factory.Func.Given) > 0
}

func (in *Instance) equip(h *hand, w *engine.Worker) {
	h.worker, h.home, h.desk.Keep = w, in.Home, in.keep
	if in.Host.Counting && h.spent == nil {
		h.spent = make([]time.Duration, len(in.Plans))
	}
	if in.Dictation != nil {
		h.desk.Dictate = func(serial uint32, dst reflect.Value) bool { return in.Dictation.Draw(in, serial, dst) }
	}
	if in.Announce != nil {
		h.desk.Show = in.announceNote
	}
	w.Scope, w.Owner = in.Blueprint.scope, h
}

func (in *Instance) keep(v any) any {
	if v == nil {
		return nil
	}
	return in.Snapshots.Snapshot(reflect.ValueOf(v)).Interface()
}

// Scratch returns a frame for m, the same every time. It is for the main worker.
func (in *Instance) Scratch(m *registry.Method) raw.Addr {
	for _, s := range in.scratch {
		if s.Method == m {
			return s.frame
		}
	}
	frame := m.Layout.New(1)
	in.scratch = append(in.scratch, scratch{m, frame})
	return frame
}

// Call runs m, on the main worker.
func (in *Instance) Call(m *registry.Method, holder, frame raw.Addr) {
	in.running = m
	in.hands[0].call(m, holder, frame)
}

// Generate runs a Gen_. What it draws shows in the trace as arguments, not as draws.
func (in *Instance) Generate(m *registry.Method, holder raw.Addr) (frame raw.Addr) {
	notes := &in.hands[0].desk.Journal
	notes.Begin(journal.Generating)
	defer notes.Begin(journal.Steps)
	frame = in.Scratch(m)
	in.Call(m, holder, frame)
	return frame
}

func (h *hand) call(m *registry.Method, holder, frame raw.Addr) {
	if len(m.Given) > 0 {
		h.give(m, frame)
	}
	w := h.worker // a hang replaces the hand's
	w.Enter()
	m.On(holder, frame).Call(frame)
	w.Leave()
}

func (h *hand) give(m *registry.Method, frame raw.Addr) {
	for i := range m.Given {
		p := &m.Given[i]
		switch at := p.In(frame); p.Type {
		case registry.TypeT:
			*raw.As[*tb.T](at) = h.t
		case registry.TypeTB:
			*raw.As[testing.TB](at) = h.t
		default:
			*raw.As[context.Context](at) = h.t.Context()
		}
	}
}

// Watch runs f, which leads into user code, under the watchdog's eye.
func (in *Instance) Watch(f func()) {
	w := in.hands[0].worker
	w.Enter()
	f()
	w.Leave()
}

// Stop ends the case with f and unwinds to the engine.
func (in *Instance) Stop(f *engine.Failure) {
	in.Runner.Fail(f)
	runtime.Goexit()
}

// failIf fails the case if m has returned a non-nil error.
func (in *Instance) failIf(m *registry.Method, frame raw.Addr, serial uint32) bool {
	err := m.Err(frame)
	if err != nil {
		in.refute(m, serial, err)
	}
	return err != nil
}

func (in *Instance) refute(m *registry.Method, serial uint32, result any) {
	in.Runner.Fail(&engine.Failure{Cause: engine.Assertion, Serial: serial, Value: result, Site: m.Site()})
}

// Invariant implements [engine.Machine].
func (in *Instance) Invariant(i int) {
	m, frame := in.checks[i].Method, in.checks[i].frame
	in.Call(m, in.Machine, frame)
	if len(m.Results) > 0 {
		in.verdict(m, frame, 0)
	}
}

// verdict fails the case if m, which returns a bool or an error, has said so.
func (in *Instance) verdict(m *registry.Method, frame raw.Addr, serial uint32) {
	if m.ReturnsError() {
		in.failIf(m, frame, serial)
	} else if !m.Bool(frame) {
		in.refute(m, serial, false)
	}
}

// NextState implements [engine.Machine].
func (in *Instance) NextState(failed bool) (again, excused bool) {
	if in.oracle == nil {
		return false, false
	}
	return in.oracle.NextState(failed)
}
