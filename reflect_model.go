package hegel

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/naming"
	"github.com/hegel/hegel/internal/registry"
)

// ownMethods returns the exported methods of a field, but not those of a mutex that it embeds.
func ownMethods(f *registry.Field) (methods []reflect.Method) {
	embedsLock := false
	if t := structOf(f.Type); t != nil {
		embedsLock = slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
			lock := structOf(f.Type)
			return f.Anonymous && (lock == reflect.TypeFor[sync.Mutex]() || lock == reflect.TypeFor[sync.RWMutex]())
		})
	}
	for m := range registry.MethodSet(f.Type).Methods() {
		if m.IsExported() && (!embedsLock || !hasMethod(reflect.TypeFor[sync.RWMutex](), m.Name)) {
			methods = append(methods, m)
		}
	}
	return methods
}

// readModel returns the model's methods. A plain one has the role Plain, under its whole name.
func (d *discoverer) readModel() (model []hook) {
	if d.Model == nil {
		return nil
	}
	for _, m := range ownMethods(d.Model) {
		name, err := naming.Parse(m.Name)
		if err != nil || !slices.Contains([]naming.Role{naming.Pre, naming.Gen, naming.Post, naming.Ready}, name.Role) {
			name = naming.Name{Role: naming.Plain, Bare: m.Name}
		}
		if m.Name != "String" || d.rules["String"] != nil {
			model = append(model, hook{name, registry.NewMethod(d.Model.Type, m)})
		}
	}
	if len(model) == 0 {
		d.add("the model, field %s, has no exported methods; give it one for each rule whose results it should predict", d.Model.Name)
	}
	return model
}

// deriveRules makes rules of the system's methods: those that the model has or, with no model,
// all that can be called.
func (d *discoverer) deriveRules(model []hook) {
	if d.Sut == nil {
		return
	}
	for _, m := range ownMethods(d.Sut) {
		modelled := slices.ContainsFunc(model, func(h hook) bool {
			return h.Bare == m.Name && (h.Role == naming.Plain || h.Role == naming.Post)
		})
		if rule := d.rules[m.Name]; rule != nil {
			// With no model to say otherwise, what the system may return is a result.
			rule.ErrorFails = rule.ErrorFails && (d.Model != nil || !registry.NewMethod(d.Sut.Type, m).ReturnsError())
			continue
		}
		if d.Model != nil && !modelled && !d.isDeclared(m.Name) {
			continue
		}
		method := registry.NewMethod(d.Sut.Type, m)
		if d.Model == nil && !d.isDeclared(m.Name) && !d.canCall(method) {
			continue
		}
		rule := d.addRule(m.Name, "", method)
		rule.OnSut, rule.ErrorFails = true, rule.ErrorFails && d.Model != nil
	}
}

func (d *discoverer) canCall(m *registry.Method) bool {
	if slices.ContainsFunc(d.hooks, func(h hook) bool { return h.Role == naming.Gen && h.Bare == m.Name }) {
		return true
	}
	for _, p := range m.Params {
		if err := instance.Generable(d.Registry, p.Type, d.use); err != nil {
			d.Skipped = append(d.Skipped, fmt.Sprintf("%s.%s is not a rule: %v", d.Sut.Name, m.Name, err))
			return false
		}
	}
	return true
}

func (d *discoverer) attachModel(model []hook) {
	for _, h := range model {
		rule := d.rules[h.Bare]
		if rule == nil {
			d.explainOrphan(h)
			continue
		}
		switch spec := &rule.Spec; h.Role {
		case naming.Plain:
			spec.Step = h.Method
			for i, want := range h.Results[:min(len(h.Results), len(rule.Results))] {
				d.corresponds(rule.Results[i].Type, want.Type, func(handle, partner reflect.Type) bool {
					if d.Partners[handle] == nil {
						d.Partners[handle] = partner
					}
					return true
				}, nil)
			}
		case naming.Post:
			spec.Post = h.Method
		case naming.Pre:
			spec.Pre = h.Method
		case naming.Ready:
			spec.Ready = h.Method
		default:
			spec.Gen = h.Method
		}
	}
}

func (d *discoverer) explainOrphan(h hook) {
	if _, err := naming.Parse(h.Method.Name); err != nil {
		d.add("on the model, %v", err)
	} else if h.Role != naming.Plain && h.Role != naming.Post {
		d.add("the model's %s has no rule %s; give the model a method %[2]s, or mend the name", h.Method.Name, h.Bare)
	} else {
		d.add("the model's %s has no rule; add Rule_%s to the machine or %[2]s to the system, unexport it, "+
			"or declare field %s as an interface without it", h.Method.Name, h.Bare, d.Model.Name)
	}
}

// checkAgainstModel checks that each rule's methods on the model fit it.
func (d *discoverer) checkAgainstModel() {
	if d.Model == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(d.rules)) {
		rule := d.rules[name]
		spec := rule.Spec
		for _, guard := range []*registry.Method{spec.Pre, spec.Ready} {
			if guard != nil {
				d.requireGuard(guard, rule, d.seenIn(guard.Params, rule.Params))
			}
		}
		if spec.Gen != nil {
			d.requireGenerator(spec.Gen, rule, d.seenIn(spec.Gen.Results, rule.Params))
			if rule.Gen != nil {
				d.add("the machine and the model both have %s; keep one", spec.Gen.Name)
			}
		}
		switch {
		case spec.Step != nil && spec.Post != nil:
			d.add("the model has both %s and %s, which takes its place; keep one", name, spec.Post.Name)
		case spec.Step != nil:
			d.requireStep(rule)
		case spec.Post != nil:
			d.requirePost(rule)
		case rule.Weight > 0:
			d.requireUnjudged(rule)
		}
	}
}

// seenIn returns the types by which a model's method, with the slots theirs, may know the values in
// ours: the same, with the model's own type in place of each handle.
func (d *discoverer) seenIn(theirs, ours []call.Slot) view {
	isPartner := func(handle, t reflect.Type) bool { return t == cmp.Or(d.Partners[handle], handle) }
	return func(t reflect.Type) reflect.Type {
		for i := range min(len(theirs), len(ours)) {
			if ours[i].Type == t && d.corresponds(t, theirs[i].Type, isPartner, nil) {
				return theirs[i].Type
			}
		}
		return d.modelType(t)
	}
}

// modelType returns the type by which the model knows values of the system's type t, if one can be made.
func (d *discoverer) modelType(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Slice && d.Partners[t.Elem()] != nil && d.Partners[t.Elem()] != t.Elem() {
		return reflect.SliceOf(d.Partners[t.Elem()])
	}
	return cmp.Or(d.Partners[t], t)
}

// corresponds reports whether theirs has the shape of ours, where accept judges what stands for handles.
func (d *discoverer) corresponds(ours, theirs reflect.Type, accept func(handle, t reflect.Type) bool, within []reflect.Type) bool {
	switch {
	case d.PoolOf(ours) >= 0:
		return accept(ours, theirs)
	case slices.Contains(within, ours):
		return true
	case !d.HoldsHandles(ours) && (ours.Kind() != reflect.Func || !slices.ContainsFunc(compare.Parts(ours), d.HoldsHandles)):
		return ours == theirs
	case ours.Kind() != theirs.Kind() || ours.Kind() == reflect.Array && ours.Len() != theirs.Len():
		return false
	}
	return slices.EqualFunc(compare.Parts(ours), compare.Parts(theirs), func(a, b reflect.Type) bool {
		return d.corresponds(a, b, accept, append(within, ours))
	})
}

// judgedResults returns the results of a rule that the model speaks of, given how many it does.
func judgedResults(rule *registry.Rule, n int) []call.Slot {
	if rule.ReturnsError() && n == len(rule.Results)-1 {
		rule.ErrorFails = true
		return rule.Results[:n]
	}
	rule.ErrorFails = false
	return rule.Results
}

func (d *discoverer) requireStep(rule *registry.Rule) {
	m := rule.Spec.Step
	results := judgedResults(rule, len(m.Results))
	takes, returns := d.seenIn(m.Params, rule.Params), d.seenIn(m.Results, results)
	comparable := slices.EqualFunc(results, m.Results, func(got, want call.Slot) bool {
		t := returns(got.Type)
		return t.AssignableTo(want.Type) || want.Type.AssignableTo(t)
	})
	if !fits(rule.Params, m.Params, takes) || !comparable {
		d.add("the model's %s takes %s and returns %s; to match %s it must take %s and return %s", m.Name,
			registry.TypeList(m.Params), registry.TypeList(m.Results), rule.Method.Name, listed(rule.Params, takes), listed(rule.Results, returns))
	}
}

func (d *discoverer) requirePost(rule *registry.Rule) {
	m := rule.Spec.Post
	want := slices.Concat(rule.Params, judgedResults(rule, len(m.Params)-len(rule.Params)))
	if takes := d.seenIn(m.Params, want); !fits(want, m.Params, takes) || !returnsBool(m) {
		d.add("the model's %s must take the arguments and results of %s, %s, and return bool", m.Name, rule.Method.Name, listed(want, takes))
	}
}

func (d *discoverer) requireUnjudged(rule *registry.Rule) {
	results := rule.Results
	if rule.ErrorFails {
		results = results[:len(results)-1]
	}
	for _, r := range results {
		if d.PoolOf(r.Type) < 0 {
			d.add("%s returns %s, which nothing would check; give the model a method %s or Post_%[3]s, or return only an error or pooled values",
				rule.Method.Name, registry.TypeName(r.Type), rule.Name)
		}
	}
}
