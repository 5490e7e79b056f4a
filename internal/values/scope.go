// Package values builds Go values from the choices of an [engine.Source]: from a type and its
// tags, or from a [Generator]. Every value is exactly one span of the tape.
package values

import (
	"reflect"
	"slices"
	"sync"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

// A Filler overwrites the whole value at an address, and records exactly one span.
// It never writes through the stale value that may be there.
type Filler func(s *engine.Source, at raw.Addr)

// An Override replaces the default way of generating a type.
type Override struct {
	Type reflect.Type
	Fill Filler
}

// A Scope generates types under a set of overrides. The nil Scope has none.
//
// It is safe for concurrent use. Once warm it only loads atomically, so it orders no
// goroutine after another and hides no race from the detector.
type Scope struct {
	overrides []Override
	plans     sync.Map // reflect.Type to *plan
	inner     sync.Map // reflect.Type to the *Scope without its override
}

// A plan is how a scope generates one type with no limits.
type plan struct {
	fill   Filler
	number number // the same as fill, if set; it needs no address on the heap
	err    error
	parts  []reflect.Type // those whose overrides would change it
}

var defaults Scope

// NewScope returns a Scope with the given overrides. Of two for one type, the later wins.
func NewScope(overrides []Override) *Scope {
	if len(overrides) == 0 {
		return &defaults
	}
	return &Scope{overrides: slices.Clone(overrides)}
}

func scopeOf(s *engine.Source) *Scope {
	if sc, _ := s.Scope.(*Scope); sc != nil {
		return sc
	}
	return &defaults
}

// For returns the Filler of type t within limits, which beat an override.
func (sc *Scope) For(t reflect.Type, limits tags.Limits) (Filler, error) {
	if sc == nil {
		sc = &defaults
	}
	if !limits.IsZero() {
		p := sc.compile(t, limits)
		return p.fill, p.err
	}
	if fill := sc.override(t); fill != nil {
		return fill, nil
	}
	p := sc.plan(t)
	return p.fill, p.err
}

func (sc *Scope) plan(t reflect.Type) *plan {
	if sc != &defaults { // it lasts for one run, so it borrows what it can
		if p := defaults.plan(t); p.err == nil && !slices.ContainsFunc(p.parts, sc.overridden) {
			return p
		}
	}
	if p, ok := sc.plans.Load(t); ok {
		return p.(*plan)
	}
	p := sc.compile(t, tags.Limits{})
	if isNumber(t) && !sc.overridden(t) {
		p.number = anyNumber(t)
	}
	sc.plans.Store(t, p)
	return p
}

func (sc *Scope) overridden(t reflect.Type) bool { return sc.override(t) != nil }

func (sc *Scope) override(t reflect.Type) Filler {
	for _, o := range slices.Backward(sc.overrides) {
		if o.Type == t {
			return o.Fill
		}
	}
	return nil
}

// without returns the scope in which t has its default again.
func (sc *Scope) without(t reflect.Type) *Scope {
	if inner, ok := sc.inner.Load(t); ok {
		return inner.(*Scope)
	}
	inner := NewScope(slices.DeleteFunc(slices.Clone(sc.overrides), func(o Override) bool { return o.Type == t }))
	sc.inner.Store(t, inner)
	return inner
}

// Label returns a hash of the type's name, the same in every process.
func Label(t reflect.Type) uint32 { return mix(2166136261, t.String()) }

// mix derives a label from another, by FNV-1a.
func mix(label uint32, text string) uint32 {
	for i := range len(text) {
		label = (label ^ uint32(text[i])) * 16777619
	}
	return label
}
