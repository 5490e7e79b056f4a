package vet

import (
	"go/types"
	"slices"
)

func identical(a, b []types.Type) bool { return slices.EqualFunc(a, b, types.Identical) }

func (r *reader) requireErrorAtMost(m *method) {
	if !m.returnsErrorAtMost() {
		r.add(m.object, "%s returns %s; it must return nothing, or an error", m.name, typeList(m.results))
	}
}

func (r *reader) requireVerdict(m *method) {
	if !m.returnsErrorAtMost() && !m.returnsBool() && !slices.ContainsFunc(m.results, isTypeParam) {
		r.add(m.object, "%s returns %s; it must return nothing, a bool or an error", m.name, typeList(m.results))
	}
}

func (r *reader) requireNoParams(m *method) {
	if len(m.params) > 0 {
		r.add(m.object, "%s takes %s; it may take only a *hegel.T, a testing.TB or a context.Context", m.name, typeList(m.params))
	}
}

// requireGuard checks a Pre_ or Ready_, given the rule's arguments as its holder knows them.
func (r *reader) requireGuard(m *method, rule *rule, args []types.Type) {
	if !m.returnsBool() {
		r.add(m.object, "%s returns %s; it must return bool", m.name, typeList(m.results))
	}
	if len(m.params) > 0 && !identical(m.params, args) {
		r.add(m.object, "%s takes %s; it must take nothing, or the arguments of %s: %s", m.name, typeList(m.params), rule.name, typeList(args))
	}
}

func (r *reader) requireGenerator(m *method, rule *rule, args []types.Type) {
	r.requireNoParams(m)
	if !slices.EqualFunc(m.results, args, types.AssignableTo) {
		r.add(m.object, "%s returns %s; it must return the arguments of %s: %s", m.name, typeList(m.results), rule.name, typeList(args))
	}
}

func (r *reader) requireGenerable(m *method, pooled []types.Type) {
	for _, p := range m.params {
		if err := r.generable(p, pooled); err != nil {
			r.add(m.object, "%s: parameter of type %s: %v", m.name, typeName(p), err)
		}
	}
}
