package instance

import (
	"fmt"
	"reflect"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/journal"
	"github.com/hegel/hegel/internal/pool"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tb"
)

// lifecycle is how far the machine of this case has got.
type lifecycle struct {
	running  *registry.Method // the last that was called, rules aside
	settings []setting        // what was drawn to make the machine
	ready    bool             // Setup has returned
	tornDown bool
	ended    bool
	cleaning bool
	spoils   bool // the machine is the prototype itself
	finding  *Finding
}

// A setting is a drawn field or, if it has a method, an argument of that.
type setting struct {
	name   string
	method *registry.Method
	value  reflect.Value
}

// Setup implements [engine.Machine].
func (in *Instance) Setup() {
	in.lifecycle = lifecycle{settings: in.settings[:0]}
	in.Machine, in.scope = raw.Addr{}, nil
	in.snapshots = in.judged || in.Runner.Replaying()
	in.attended = in.snapshots || in.Host.Counting || in.Dictation != nil || in.Announce != nil || in.Config.Bubble != nil
	for i := range in.arenas {
		in.arenas[i].Reset()
	}
	noted := in.MayUnwind() || in.Home != nil
	if noted {
		in.beginNotes()
	}

	in.build()
	if !in.Machine.IsNil() {
		in.configure()
	}
	if in.Runner.Failure() != nil {
		return
	}
	in.adoptPools() // Setup may have replaced them
	if in.Sut != nil {
		in.sut = in.require(in.Sut)
	}
	if in.Model != nil {
		in.require(in.Model)
	}
	if noted {
		in.hands[0].desk.Journal.Begin(journal.Steps)
	}
	in.ready = true
	if in.oracle != nil {
		in.oracle.Begin()
	}
}

func (in *Instance) beginNotes() {
	for i := range in.hands {
		in.hands[i].t = nil
		in.hands[i].desk.Journal.Begin(journal.Setup)
	}
	if in.Home != nil {
		in.Home.Reset()
	}
	if main := &in.hands[0]; in.MayUnwind() {
		in.scope = tb.NewScope(in.Host, in.Runner)
		main.t = in.scope.For(main.worker, &main.desk)
	}
}

func (in *Instance) build() {
	fn := in.Factory.Func
	if fn == nil {
		in.Machine = in.fromPrototype()
		return
	}
	frame := in.callWith(fn, in.Factory.args)
	if len(fn.Results) > 1 && in.failIf(fn, frame, 0) {
		return
	}
	if in.Machine = *raw.As[raw.Addr](fn.Results[0].In(frame)); in.Machine.IsNil() {
		in.Stop(&engine.Failure{Cause: engine.Misuse, Message: "the machine function returned nil; return a new machine, or an error"})
	}
}

func (in *Instance) configure() {
	for i, f := range in.Drawn {
		at := f.In(in.Machine)
		if in.Dictation == nil || !in.Dictation.Field(in, f.Name, at.Value(f.Type)) {
			in.drawn[i](&in.hands[0].worker.Source, at)
		}
		in.settings = append(in.settings, setting{name: f.Name, value: in.Snapshots.Snapshot(at.Value(f.Type))})
	}
	in.adoptPools()
	if m := in.Registry.Setup; m != nil {
		if frame := in.callWith(m, in.setup); m.ReturnsError() {
			in.failIf(m, frame, 0)
		}
	}
}

// callWith calls Setup or the machine function on drawn arguments.
func (in *Instance) callWith(m *registry.Method, args []argument) (frame raw.Addr) {
	frame = in.Scratch(m)
	if in.Dictation == nil || !in.Dictation.Args(in, 0, m, frame) {
		fill(in.hands[0].worker, args, frame)
	}
	for _, p := range m.Params {
		in.settings = append(in.settings, setting{method: m, value: in.Snapshots.Snapshot(p.Value(frame))})
	}
	if in.Announce != nil {
		in.announceSettings()
	}
	in.perform(m, frame)
	return frame
}

// perform calls a method that works on the system, and so is part of a schedule.
func (in *Instance) perform(m *registry.Method, frame raw.Addr) {
	in.Runner.Perform(true)
	in.Call(m, in.Machine, frame)
	in.Runner.Perform(false)
}

func (in *Instance) adoptPools() {
	for i, f := range in.Pools {
		in.Home.Adopt(i, raw.As[pool.Pool](f.In(in.Machine)), f.Handles)
	}
}

func (in *Instance) require(f *registry.Field) raw.Addr {
	at := f.In(in.Machine)
	if k := f.Type.Kind(); (k == reflect.Pointer || k == reflect.Interface) && raw.As[raw.Addr](at).IsNil() {
		in.Stop(&engine.Failure{Cause: engine.Misuse, Message: fmt.Sprintf("field %s is nil; set it in Setup, or in a function that returns the machine", f.Name)})
	}
	return at
}

// Finish implements [engine.Machine]. It marks each stage done before it begins it,
// since it is called again if that stage unwinds or hangs.
func (in *Instance) Finish() {
	main := &in.hands[0]
	if w := in.Runner.Main(); w != main.worker {
		in.equip(main, w)
		if in.scope != nil {
			main.t = in.scope.For(w, &main.desk)
		}
	}
	if in.describe(); in.Runner.Stranded() {
		return
	}
	if in.scope != nil && in.Runner.Spent() {
		in.scope.Cancel() // the stuck call may be waiting for just that
	}
	if m := in.Teardown; m != nil && !in.tornDown && !in.Machine.IsNil() {
		in.tornDown = true
		frame := in.Scratch(m)
		if in.perform(m, frame); m.ReturnsError() {
			in.failIf(m, frame, 0)
		}
		in.describe()
	}
	if in.scope != nil {
		in.collectCleanups()
		in.scope.Cancel()
		for f := in.scope.NextCleanup(); f != nil; f = in.scope.NextCleanup() {
			in.cleaning = true
			in.Runner.Perform(true)
			in.Watch(f)
			in.Runner.Perform(false)
			in.describe()
		}
	}
	if in.spoils && !in.Runner.Spent() {
		in.Factory.noteSpoiling()
	}
	if in.oracle != nil && !in.ended {
		in.ended = true
		in.oracle.End()
	}
}
