// Package bugs measures how soon a property tester finds a planted bug, and
// how well it shrinks the failure. Sets of subjects live in the packages below.
//
// A subject is a small system with one bug, and a machine that tests it. The
// machine is a struct that embeds *[Probe] and keeps five promises:
//
//   - The system has its bug only while [Probe.Bug] is true.
//   - Every rule calls [Probe.Call] once, after anything that may reject it.
//   - Every failure is the error of [Probe.Expect]. Nothing panics or hangs.
//   - Invariants are Invariant_Always_, since rapid checks after every step.
//   - Its Rapid method drives the same methods over the same domains.
//
// Package bugstest checks a set against these promises.
package bugs

import (
	"github.com/hegel/hegel"
	"pgregory.net/rapid"
)

// Machine is a hegel machine that rapid can drive too.
type Machine interface {
	// Rapid runs one case: it draws any configuration, then calls t.Repeat.
	Rapid(t *rapid.T)
}

// Subject is a system with one planted bug, ready for either tool.
type Subject struct {
	Name string

	constructor func(*Probe) any
	build       func(*Probe) Machine
	minimal     func(*Probe) error
	domains     []hegel.Option
}

// Define makes a subject. build returns a fresh machine for each case. minimal
// calls the rules of a shortest failing trace, and returns the error of the
// last rule or of the invariant that it breaks. domains holds hegel.Use options
// only: step counts stay at each tool's default.
func Define[M Machine](name string, build func(*Probe) M, minimal func(M) error, domains ...hegel.Option) Subject {
	fresh := func(p *Probe) M {
		p.beginExecution()
		return build(p)
	}
	return Subject{
		Name:        name,
		constructor: func(p *Probe) any { return func() M { return fresh(p) } },
		build:       func(p *Probe) Machine { return fresh(p) },
		minimal:     func(p *Probe) error { return minimal(fresh(p)) },
		domains:     domains,
	}
}

// RunMinimal runs the minimal trace directly, with no tool. It returns the
// number of rule calls up to the first failure, or of all when none fails.
func (s Subject) RunMinimal(bug bool) (steps int, err error) {
	p := newProbe(bug, CallLimit)
	err = s.minimal(p)
	if p.failed {
		return p.searchCalls, errWrong
	}
	return p.searchCalls, err
}
