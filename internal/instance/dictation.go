package instance

import (
	"reflect"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tb"
)

// A Dictation gives the values of a case that is written out by hand. Calls are known by their
// serial numbers, and Setup by 0. Where it reports false, the value is the simplest that can be
// generated or, for the arguments of a rule, the call is left out.
type Dictation interface {
	Field(in *Instance, name string, dst reflect.Value) bool
	Args(in *Instance, serial uint32, m *registry.Method, frame raw.Addr) bool
	Draw(in *Instance, serial uint32, dst reflect.Value) bool
	// Begins says that a call's preconditions hold.
	Begins(serial uint32)
}

// Scope returns that of the Ts of the current case.
func (in *Instance) Scope() *tb.Scope { return in.scope }

func (in *Instance) planDictated(p *Plan, c *engine.Invocation) bool {
	if !in.unlessFailed(in.enabled(p, c)) || !in.Dictation.Args(in, c.Serial, p.Method, c.Frame) {
		return false
	}
	if p.mutable {
		in.snapshot(p.Params, c.Frame, p.Before(c))
	}
	if !in.unlessFailed(in.allows(p, c)) {
		return false
	}
	in.arenas[c.Rule].Keep()
	in.Dictation.Begins(c.Serial)
	return true
}
