// Package instance runs a registry's methods on a fresh machine for each case.
// It is the [engine.Machine] that stands for the user's struct.
package instance

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/pool"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tags"
	"github.com/hegel/hegel/internal/values"
)

// A Blueprint is a registry with a generator for every value that it needs. It never changes.
type Blueprint struct {
	*registry.Registry
	// Copier copies prototypes, and Snapshots arguments and results. Only the latter leaves handles alone.
	Copier, Snapshots *deep.Copier
	// Results is Snapshots, but also leaves alone what is [Live].
	Results *deep.Copier
	Plans   []Plan // by rule

	scope      *values.Scope // with pools
	setupScope *values.Scope // without: they are empty until Setup has run
	setup      []argument
	drawn      []values.Filler
	usesT      bool
}

// A Plan is how to prepare and record the calls of one rule.
type Plan struct {
	*registry.Rule
	// ErrorFails is the Rule's, but for a handle that happens to be an error.
	ErrorFails bool

	args       []argument
	needs      []int // pools that must not be empty
	pooled     []pooledResult
	changeable []bool // by parameter
	mutable    bool   // an argument or result can change after the fact
	plain      bool   // nothing follows its return, unless it is judged
	bare       bool   // it is the machine's own, and has no hook, pool or T to wait for
	hooked     bool   // it has a Pre_ or Gen_, on the machine or the model
}

type argument struct {
	offset uintptr
	fill   values.Filler
}

type pooledResult struct {
	call.Slot
	pool int
}

// IsShared reports whether a field is tagged to be left alone by copies.
func IsShared(f reflect.StructField) bool {
	if f.Tag == "" {
		return false
	}
	tag, _ := tags.Parse(f.Tag)
	return tag.Shared
}

// Generable reports why an argument of type t cannot be generated, if it cannot.
func Generable(reg *registry.Registry, t reflect.Type, use []values.Override) error {
	_, err := newScope(reg, use).For(t, tags.Limits{})
	return err
}

func newScope(reg *registry.Registry, use []values.Override) *values.Scope {
	var overrides []values.Override
	for i, f := range reg.Pools {
		if reg.PoolOf(f.Type) == i {
			overrides = append(overrides, values.Override{Type: f.Type, Fill: fromPool(i, f.Type)})
		}
	}
	return scopeOf(append(overrides, use...))
}

func scopeOf(overrides []values.Override) *values.Scope {
	if len(overrides) == 0 {
		return nil
	}
	return values.NewScope(overrides)
}

func fromPool(i int, t reflect.Type) values.Filler {
	typ := raw.TypeOf(t)
	return func(s *engine.Source, at raw.Addr) {
		h := s.Owner.(*hand)
		SetAny(typ.At(at), h.home.Pool(i).Draw(h.worker, false).Value)
	}
}

// SetAny stores v, which may be a nil interface, in dst.
func SetAny(dst reflect.Value, v any) {
	if v == nil {
		dst.SetZero()
	} else {
		dst.Set(reflect.ValueOf(v))
	}
}

// Machines share these copiers, and so what they have learnt of each type.
var (
	prototypes = deep.New(deep.Shared{Field: IsShared, Type: func(t reflect.Type) bool { return t == reflect.TypeFor[pool.Pool]() }})
	snapshots  = deep.New(deep.Shared{Field: IsShared})
)

// NewBlueprint prepares all of reg that no generator bears on. [Blueprint.Using] completes it.
func NewBlueprint(reg *registry.Registry) *Blueprint {
	b := &Blueprint{Registry: reg, Copier: prototypes, Snapshots: snapshots, Results: results}
	if len(reg.Pools) > 0 {
		b.Snapshots = deep.New(deep.Shared{Field: IsShared, Type: func(t reflect.Type) bool { return reg.PoolOf(t) >= 0 }})
		b.Results = deep.New(deep.Shared{Field: IsShared, Type: b.Uncopied})
	}
	note := func(methods ...*registry.Method) {
		b.usesT = b.usesT || slices.ContainsFunc(methods, func(m *registry.Method) bool { return m != nil && len(m.Given) > 0 })
	}
	note(reg.Setup, reg.Teardown)
	for _, rule := range reg.Rules {
		b.Plans = append(b.Plans, b.plan(rule))
		s := rule.Spec
		note(rule.Method, rule.Pre, rule.Gen, s.Step, s.Post, s.Pre, s.Ready, s.Gen)
	}
	for _, inv := range reg.Invariants {
		note(inv.Method)
	}
	return b
}

func (b *Blueprint) plan(rule *registry.Rule) Plan {
	p := Plan{Rule: rule, ErrorFails: rule.ErrorFails && b.PoolOf(rule.Results[len(rule.Results)-1].Type) < 0}
	p.plain = len(rule.Results) == 0
	p.hooked = p.hasGen() || rule.Pre != nil || rule.Spec.Pre != nil || rule.Spec.Ready != nil
	for _, param := range rule.Params {
		mutable := b.Mutable(param.Type)
		p.mutable = p.mutable || mutable
		p.changeable = append(p.changeable, mutable && param.Type.Kind() != reflect.Func)
	}
	for _, result := range rule.Results {
		if i := b.PoolOf(result.Type); i >= 0 {
			p.pooled = append(p.pooled, pooledResult{result, i})
		}
		p.mutable = p.mutable || b.Mutable(result.Type)
	}
	return p
}

func (p *Plan) hasGen() bool { return p.Gen != nil || p.Spec.Gen != nil }

// Using returns a copy of a new Blueprint with its generators, which for some types are the user's.
// It returns every problem.
func (b Blueprint) Using(use []values.Override) (_ *Blueprint, problems []string) {
	b.setupScope = scopeOf(use)
	if b.scope = b.setupScope; len(b.Pools) > 0 {
		b.scope = newScope(b.Registry, use)
	}
	for _, f := range b.Drawn {
		fill, err := b.setupScope.For(f.Type, f.Limits)
		if err != nil {
			problems = append(problems, fmt.Sprintf("field %s: %v", f.Name, err))
		}
		b.drawn = append(b.drawn, fill)
	}
	if b.Setup != nil {
		b.setup = arguments(b.setupScope, b.Setup, &problems)
	}
	b.Plans = slices.Clone(b.Plans)
	for i := range b.Plans {
		p := &b.Plans[i]
		if !p.hasGen() {
			p.args, p.needs = arguments(b.scope, p.Method, &problems), b.needs(p, use)
		}
		p.bare = !p.hooked && len(p.needs) == 0 && len(p.Given) == 0 && !p.OnSut
	}
	return &b, problems
}

// needs returns the pools that p's arguments come from.
func (b *Blueprint) needs(p *Plan, use []values.Override) (pools []int) {
	for _, param := range p.Params {
		if i := b.PoolOf(param.Type); i >= 0 && !slices.ContainsFunc(use, func(o values.Override) bool { return o.Type == param.Type }) {
			pools = append(pools, i)
		}
	}
	return pools
}

// Mutable reports whether an argument or result of type t must be copied to be kept.
func (b *Blueprint) Mutable(t reflect.Type) bool {
	return !deep.Flat(t) && t != reflect.TypeFor[error]() && b.PoolOf(t) < 0
}

func arguments(scope *values.Scope, m *registry.Method, problems *[]string) []argument {
	args := make([]argument, 0, len(m.Params))
	for _, p := range m.Params {
		fill, err := scope.For(p.Type, tags.Limits{})
		if err != nil {
			*problems = append(*problems, fmt.Sprintf("%s: parameter of type %s: %v", m.Name, registry.TypeName(p.Type), err))
		}
		args = append(args, argument{p.Offset, fill})
	}
	return args
}

// Before returns the frame that holds a call's arguments as they were passed, when snapshots are on.
func (p *Plan) Before(c *engine.Invocation) raw.Addr { return p.copy(c, 1) }

// After returns the frame that holds a call's arguments and results as they were on its return.
func (p *Plan) After(c *engine.Invocation) raw.Addr { return p.copy(c, 2) }

func (p *Plan) copy(c *engine.Invocation, n uintptr) raw.Addr {
	if !p.mutable {
		return c.Frame
	}
	return c.Frame.Add(n * p.Layout.Size())
}

// Changeable reports whether a call can change its argument i in a way that its caller would see.
func (p *Plan) Changeable(i int) bool { return p.changeable[i] }

// Width returns the number of frames, side by side, that a call needs.
func (p *Plan) Width() int {
	if p.mutable {
		return 3
	}
	return 1
}

// A Factory makes the machine of each case: a copy of a prototype, or the result of a function.
type Factory struct {
	Prototype reflect.Value // a pointer
	pristine  reflect.Value // to a copy that nobody can change
	Func      *registry.Method
	args      []argument
}

// NewFactory prepares a function that returns machines.
func (b *Blueprint) NewFactory(fn *registry.Method) (f Factory, problems []string) {
	f = Factory{Func: fn}
	f.args = arguments(b.setupScope, fn, &problems)
	return f, problems
}
