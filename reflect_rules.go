package hegel

import (
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/discover"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/values"
)

// discoverMachine reads the names and tags of a struct type into a registry.
func discoverMachine(t reflect.Type, use []values.Override) *discovery {
	m, found := discover.Read(reflected{t}, discover.Config{Generable: func(param discover.Type, handles []discover.Type) error {
		var reg registry.Registry
		for _, h := range handles {
			reg.Pools = append(reg.Pools, &registry.Field{Type: unwrap(h), Handles: true})
		}
		return instance.Generable(&reg, unwrap(param), use)
	}})
	d := newDiscovery(newRegistry(t, m), found)
	d.concurrent.include(m.Concurrent())
	return d
}

func discoverProperty(fn reflect.Value, property *discover.Method) *discovery {
	return newDiscovery(&registry.Registry{
		Type: reflect.TypeFor[struct{}](), Name: registry.TypeName(fn.Type()), Stateless: true,
		Rules: []*registry.Rule{{Method: bindFunc(fn, property), Name: property.Name, Weight: 1}},
	}, nil)
}

func newRegistry(t reflect.Type, m *discover.Machine) *registry.Registry {
	reg := &registry.Registry{
		Type: t, Name: m.Name, Skipped: m.Skipped, Partners: map[reflect.Type]reflect.Type{},
		Setup: bind(t, m.Setup), Teardown: bind(t, m.Teardown), Sut: locate(m.Sut), Model: locate(m.Model),
	}
	for _, r := range m.Rules {
		reg.Rules = append(reg.Rules, newRule(reg, r))
	}
	for _, inv := range m.Invariants {
		reg.Invariants = append(reg.Invariants, registry.Invariant{Method: bind(t, inv.Method), Name: inv.Bare, Always: inv.Always})
	}
	for _, f := range m.Drawn {
		reg.Drawn = append(reg.Drawn, locate(f))
	}
	for _, f := range m.Pools {
		pool := locate(f)
		pool.Handles = slices.Contains(m.Handles, f.Type)
		reg.Pools = append(reg.Pools, pool)
	}
	for handle, partner := range m.Partners {
		reg.Partners[unwrap(handle)] = unwrap(partner)
	}
	return reg
}

func newRule(reg *registry.Registry, r *discover.Rule) *registry.Rule {
	holder := reg.Type
	if r.OnSut {
		holder = reg.Sut.Type
	}
	rule := &registry.Rule{
		Method: bind(holder, r.Method), Name: r.Bare, Group: r.Group, Weight: r.Weight, OnSut: r.OnSut, ErrorFails: r.ErrorFails,
		Pre: bind(reg.Type, r.Pre), Gen: bind(reg.Type, r.Gen),
	}
	if reg.Model != nil {
		t, s := reg.Model.Type, r.Spec
		rule.Spec = registry.Spec{Step: bind(t, s.Step), Post: bind(t, s.Post), Pre: bind(t, s.Pre), Ready: bind(t, s.Ready), Gen: bind(t, s.Gen)}
	}
	return rule
}

// bind makes m, which may be nil, callable on a variable of type holder.
func bind(holder reflect.Type, m *discover.Method) *registry.Method {
	if m == nil {
		return nil
	}
	return withoutRefused(registry.NewMethod(holder, m.Reflected), m)
}

func bindFunc(fn reflect.Value, m *discover.Method) *registry.Method {
	return withoutRefused(registry.NewFunc(m.Name, fn), m)
}

// withoutRefused drops a parameter such as a *testing.T, lest it be refused again for having no generator.
func withoutRefused(bound *registry.Method, m *discover.Method) *registry.Method {
	bound.Params = slices.DeleteFunc(bound.Params, func(p call.Slot) bool {
		return !slices.Contains(m.Params, discover.Type(reflected{p.Type}))
	})
	return bound
}

// locate gives the way from a machine's address to m, which may be nil.
func locate(m *discover.Member) *registry.Field {
	if m == nil {
		return nil
	}
	f := &registry.Field{Name: m.Name, Type: unwrap(m.Type), Limits: m.Limits}
	for _, outer := range m.Within {
		hop := registry.Hop{Offset: outer.Offset}
		if t := unwrap(outer.Type); t.Kind() == reflect.Pointer {
			hop.Target = t.Elem()
		}
		f.Path = append(f.Path, hop)
	}
	f.Path = append(f.Path, registry.Hop{Offset: m.Offset})
	return f
}
