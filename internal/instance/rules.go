package instance

import (
	"reflect"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/raw"
)

// Take implements [engine.Machine]. Most calls need nothing but their arguments.
func (in *Instance) Take(w *engine.Worker, c *engine.Invocation) bool {
	p := &in.plans[c.Rule]
	if !p.bare || in.attended {
		if !in.Plan(c) {
			return false
		}
		w.Begin(c)
		in.invoke(w, p, c)
		return true
	}
	arena := &in.arenas[c.Rule]
	frame := arena.Peek()
	arena.Keep()
	c.Frame = frame
	fill(w, p.args, frame)
	w.Begin(c)
	w.Enter()
	p.On(in.Machine, frame).Call(frame)
	w.Leave()
	if !p.plain {
		in.conclude(w, p, c)
	}
	return true
}

// Plan implements [engine.Machine].
func (in *Instance) Plan(c *engine.Invocation) bool {
	p := &in.plans[c.Rule]
	if p.hooked && in.Home != nil { // a Gen_ may take from a pool, and then be rejected
		return in.Home.Tentatively(func() bool { return in.plan(p, c) })
	}
	return in.plan(p, c)
}

func (in *Instance) plan(p *Plan, c *engine.Invocation) bool {
	c.Frame = in.arenas[c.Rule].Peek()
	if in.Dictation != nil {
		return in.planDictated(p, c)
	}
	if !in.prepare(p, c) {
		return false
	}
	fill(in.hands[0].worker, p.args, c.Frame)
	if p.mutable && in.snapshots {
		in.snapshot(p.Params, c.Frame, p.Before(c))
	}
	if p.hooked && !in.unlessFailed(in.allows(p, c)) {
		return false
	}
	in.arenas[c.Rule].Keep()
	if in.Announce != nil {
		in.announce(c)
	}
	return true
}

// Frame returns a frame for a call of a rule whose arguments come from elsewhere.
// It lasts until the next one.
func (in *Instance) Frame(rule int32) raw.Addr { return in.arenas[rule].Peek() }

// Detach returns a copy of the frames of c that outlives the case.
func (in *Instance) Detach(c *engine.Invocation) raw.Addr {
	p := &in.Plans[c.Rule]
	kept := engine.Invocation{Frame: p.Layout.New(p.Width())}
	assign(p.Params, p.Before(c), p.Params, p.Before(&kept))
	assign(p.Params, p.After(c), p.Params, p.After(&kept))
	assign(p.Results, p.After(c), p.Results, p.After(&kept))
	return kept.Frame
}

func fill(w *engine.Worker, args []argument, frame raw.Addr) {
	for _, arg := range args {
		arg.fill(&w.Source, frame.Add(arg.offset))
	}
}

// enabled asks the preconditions that take no arguments, on which a Gen_ may rely.
func (in *Instance) enabled(p *Plan, c *engine.Invocation) bool {
	return (p.Pre == nil || len(p.Pre.Params) > 0 || in.holds(p, c)) && (in.oracle == nil || in.oracle.Prepare(c))
}

// prepare reports whether the arguments of c may be drawn, and runs its Gen_.
func (in *Instance) prepare(p *Plan, c *engine.Invocation) bool {
	for _, i := range p.needs {
		if in.Home.Pool(i).Len() == 0 {
			return false
		}
	}
	if !p.hooked {
		return true
	}
	ok := in.enabled(p, c)
	if ok && p.Gen != nil {
		assign(p.Gen.Results, in.Generate(p.Gen, in.Machine), p.Params, c.Frame)
	}
	return in.unlessFailed(ok)
}

// unlessFailed unwinds if a hook has failed the case through its T, which keeps its call on the tape.
func (in *Instance) unlessFailed(ok bool) bool {
	if f := in.Runner.Failure(); f != nil {
		in.Stop(f)
	}
	return ok
}

func (in *Instance) allows(p *Plan, c *engine.Invocation) bool {
	return (p.Pre == nil || len(p.Pre.Params) == 0 || in.holds(p, c)) && (in.oracle == nil || in.oracle.Allows(c))
}

func (in *Instance) holds(p *Plan, c *engine.Invocation) bool {
	frame := in.Scratch(p.Pre)
	assign(p.Params[:len(p.Pre.Params)], c.Frame, p.Pre.Params, frame)
	in.Call(p.Pre, in.Machine, frame)
	return p.Pre.Bool(frame)
}

func assign(from []call.Slot, src raw.Addr, to []call.Slot, dst raw.Addr) {
	for i, slot := range from {
		if to[i].Word {
			to[i].CopyWord(dst, slot.In(src))
		} else {
			to[i].Value(dst).Set(slot.Value(src))
		}
	}
}

// Admit implements [engine.Machine].
func (in *Instance) Admit(round []engine.Invocation) (drop int, ok bool) {
	if in.oracle != nil {
		if drop, ok = in.oracle.Admit(round); !ok {
			return drop, false
		}
	}
	if in.Home != nil {
		in.Home.BeginRound()
	}
	if in.scope != nil && in.hands[1].t == nil {
		for i := range in.hands[1:] {
			h := &in.hands[i+1]
			h.t = in.scope.For(h.worker, &h.desk)
		}
	}
	return 0, true
}

// Warm implements [engine.Machine].
func (in *Instance) Warm(c *engine.Invocation) {
	p := &in.plans[c.Rule]
	p.Warm(in.holder(p), c.Frame)
}

func (in *Instance) holder(p *Plan) raw.Addr {
	if p.OnSut {
		return in.sut
	}
	return in.Machine
}

// Invoke implements [engine.Machine].
func (in *Instance) Invoke(w *engine.Worker, c *engine.Invocation) {
	in.invoke(w, &in.plans[c.Rule], c)
	if c.Concurrent && in.Home != nil {
		in.Home.Returned(c.Serial)
	}
}

func (in *Instance) invoke(w *engine.Worker, p *Plan, c *engine.Invocation) {
	holder := in.holder(p)
	if h := &in.hands[w.Index()]; h.spent == nil {
		h.call(p.Method, holder, c.Frame)
	} else {
		h.callTimed(p.Method, holder, c)
	}
	if in.Config.Bubble != nil && time.Now().Year() > lastVirtualYear {
		w.Misuse("the virtual clock has passed the year %d, and Go's ends in 2262; bound how long rules sleep, with a smaller type or hegel.Use", lastVirtualYear)
	}
	if (!p.plain || in.judged) && !w.Rejecting() {
		in.conclude(w, p, c)
	}
}

// lastVirtualYear keeps clear of the end of a bubble's clock, where a sleep kills the process.
const lastVirtualYear = 2200

// conclude keeps and judges what a call has returned.
func (in *Instance) conclude(w *engine.Worker, p *Plan, c *engine.Invocation) {
	if p.mutable && in.snapshots {
		in.snapshotReturn(w, p, c)
	}
	c.Status = engine.Completed
	if in.Stateless && len(p.Results) > 0 {
		in.verdict(p.Method, c.Frame, c.Serial)
	} else if p.ErrorFails {
		in.failIf(p.Method, c.Frame, c.Serial)
	}
	if !c.Concurrent {
		if len(p.pooled) > 0 {
			in.poolResults(c)
		}
		if in.oracle != nil && in.Runner.Failure() == nil {
			in.Runner.Perform(false)
			calls := in.Runner.Calls()
			in.oracle.Judge(calls[len(calls)-1:])
		}
	}
}

func (in *Instance) poolResults(c *engine.Invocation) {
	for _, result := range in.plans[c.Rule].pooled {
		in.Home.Offer(result.pool, result.Value(c.Frame), c.Serial)
	}
}

// Join implements [engine.Machine].
func (in *Instance) Join(round []engine.Invocation) {
	in.collectCleanups()
	if in.Runner.Spent() {
		return // a stuck worker may yet touch the pools
	}
	if in.Home != nil {
		in.Home.Join(round)
		for i := range round {
			if round[i].Status == engine.Completed {
				in.poolResults(&round[i])
			}
		}
	}
	if in.oracle != nil && in.Runner.Failure() == nil {
		for i := range round {
			if c, p := &round[i], &in.Plans[round[i].Rule]; p.mutable {
				in.snapshot(p.Params, c.Frame, p.After(c))
			}
		}
		in.oracle.Judge(round)
	}
}

func (in *Instance) collectCleanups() {
	for i := range in.hands[1:] {
		if t := in.hands[i+1].t; t != nil {
			in.scope.Collect(t)
		}
	}
}

func (in *Instance) snapshot(slots []call.Slot, from, to raw.Addr) {
	for _, slot := range slots {
		v := slot.Value(from)
		if in.Mutable(slot.Type) {
			v = in.Snapshots.Snapshot(v)
		}
		slot.Value(to).Set(v)
	}
}

// snapshotReturn keeps what a call left, before later calls can change it.
func (in *Instance) snapshotReturn(w *engine.Worker, p *Plan, c *engine.Invocation) {
	after := p.After(c)
	if !in.judged {
		// Only the trace will read these, which is no reason to run iterators or walk live structures.
		for _, slot := range p.Results {
			v := slot.Value(c.Frame)
			if k := v.Kind(); (k == reflect.Slice || k == reflect.Map) && deep.Flat(slot.Type.Elem()) {
				v = in.Snapshots.Snapshot(v)
			}
			slot.Value(after).Set(v)
		}
		return
	}
	if !c.Concurrent { // the system may have kept them, and other workers be using them: see Join
		in.snapshot(p.Params, c.Frame, after)
	}
	for _, slot := range p.Results {
		v := slot.Value(c.Frame)
		if in.Mutable(slot.Type) {
			v = in.Results.Snapshot(v)
		}
		slot.Value(after).Set(v)
	}
	freezer := compare.Freezer{Copier: in.Results, Shared: in.Uncopied}
	w.Enter()
	for _, slot := range p.Results {
		if err := freezer.Freeze(slot.Value(after)); err != nil {
			w.Misuse("%s: %v", p.Method.Name, err)
		}
	}
	w.Leave()
}
