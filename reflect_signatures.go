package hegel

import (
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/registry"
)

// A view gives the type by which a hook knows a rule's values of type t.
type view func(t reflect.Type) reflect.Type

func sameType(t reflect.Type) reflect.Type { return t }

func fits(rule, hook []call.Slot, as view) bool {
	return slices.EqualFunc(rule, hook, func(r, h call.Slot) bool { return as(r.Type) == h.Type })
}

func listed(slots []call.Slot, as view) string {
	slots = slices.Clone(slots)
	for i := range slots {
		slots[i].Type = as(slots[i].Type)
	}
	return registry.TypeList(slots)
}

func returnsBool(m *registry.Method) bool {
	return len(m.Results) == 1 && m.Results[0].Type.Kind() == reflect.Bool
}

func returnsErrorAtMost(m *registry.Method) bool {
	return len(m.Results) == 0 || len(m.Results) == 1 && m.ReturnsError()
}

func (d *discoverer) requireErrorAtMost(m *registry.Method) {
	if !returnsErrorAtMost(m) {
		d.add("%s returns %s; it must return nothing, or an error", m.Name, registry.TypeList(m.Results))
	}
}

func (d *discoverer) requireVerdict(m *registry.Method) {
	if !returnsErrorAtMost(m) && !returnsBool(m) {
		d.add("%s returns %s; it must return nothing, a bool or an error", m.Name, registry.TypeList(m.Results))
	}
}

func (d *discoverer) requireNoParams(m *registry.Method) {
	if len(m.Params) > 0 {
		d.add("%s takes %s; it may take only a *hegel.T, a testing.TB or a context.Context", m.Name, registry.TypeList(m.Params))
	}
}

func (d *discoverer) requireGuard(m *registry.Method, rule *registry.Rule, as view) {
	if !returnsBool(m) {
		d.add("%s returns %s; it must return bool", m.Name, registry.TypeList(m.Results))
	}
	if len(m.Params) > 0 && !fits(rule.Params, m.Params, as) {
		d.add("%s takes %s; it must take nothing, or the arguments of %s: %s", m.Name, registry.TypeList(m.Params), rule.Method.Name, listed(rule.Params, as))
	}
}

func (d *discoverer) requireGenerator(m *registry.Method, rule *registry.Rule, as view) {
	d.requireNoParams(m)
	if !slices.EqualFunc(rule.Params, m.Results, func(param, result call.Slot) bool { return result.Type.AssignableTo(as(param.Type)) }) {
		d.add("%s returns %s; it must return the arguments of %s: %s", m.Name, registry.TypeList(m.Results), rule.Method.Name, listed(rule.Params, as))
	}
}
