package vet

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/naming"
)

// ownMethods returns the methods of a field, but not those of a mutex that it embeds.
func ownMethods(f *types.Var) []*method {
	return slices.DeleteFunc(methodsOf(f.Type()), func(m *method) bool {
		return is(deref(m.object.(*types.Func).Signature().Recv().Type()), "sync", "Mutex", "RWMutex") && !is(deref(f.Type()), "sync", "Mutex", "RWMutex")
	})
}

// readModel returns the model's methods. A plain one has the role Plain, under its whole name.
func (r *reader) readModel() (model []hook) {
	if r.model == nil {
		return nil
	}
	for _, m := range ownMethods(r.model) {
		name, _ := naming.Parse(m.name)
		if !slices.Contains([]naming.Role{naming.Pre, naming.Gen, naming.Post, naming.Ready}, name.Role) {
			name = naming.Name{Bare: m.name}
		}
		if !token.IsExported(m.name) {
			if strings.Contains(m.name, "_") {
				r.checkUnexported(m)
			}
		} else if m.name != "String" || r.rules["String"] != nil {
			model = append(model, hook{name, m})
		}
	}
	if len(model) == 0 {
		r.add(r.model, "the model, field %s, has no exported methods; give it one for each rule whose results it should predict", r.model.Name())
	}
	return model
}

func (h hook) predicts() bool { return h.Role == naming.Plain || h.Role == naming.Post }

// deriveRules makes rules of the system's methods: those that the model has or, with no model,
// all that can be called.
func (r *reader) deriveRules(model []hook) {
	if r.sut == nil {
		return
	}
	for _, m := range ownMethods(r.sut) {
		modelled := slices.ContainsFunc(model, func(h hook) bool { return h.Bare == m.name && h.predicts() })
		if token.IsExported(m.name) && r.rules[m.name] == nil && (modelled || r.isDeclared(m.name) || r.model == nil && r.canCall(m)) {
			r.addRule(m.name, "", m)
		}
	}
}

func (r *reader) canCall(m *method) bool {
	if slices.ContainsFunc(r.hooks, func(h hook) bool { return h.Role == naming.Gen && h.Bare == m.name }) {
		return true
	}
	for _, p := range m.params {
		if err := r.generable(p, r.handles); err != nil {
			r.skipped = append(r.skipped, fmt.Sprintf("%s.%s is not a rule: %v", r.sut.Name(), m.name, err))
			return false
		}
	}
	return true
}

func (r *reader) attachModel(model []hook) {
	for _, h := range model {
		rule := r.rules[h.Bare]
		if rule == nil {
			r.explainOrphan(h)
			continue
		}
		rule.spec[h.Role] = h.method
		r.checkOuterT(h.method)
		if h.predicts() {
			r.checkLostWrites(h.method)
		}
		for i := 0; h.Role == naming.Plain && i < min(len(h.results), len(rule.results)); i++ {
			r.learnPartners(rule.results[i], h.results[i])
		}
	}
}

func (r *reader) explainOrphan(h hook) {
	if _, err := naming.Parse(h.name); err != nil {
		r.add(h.object, "on the model, %v", err)
	} else if !h.predicts() {
		r.lacks(h.object, "the model's %s has no rule %s; give the model a method %[2]s, or mend the name", h.name, h.Bare)
	} else {
		r.lacks(h.object, "the model's %s has no rule; add Rule_%s to the machine or %[2]s to the system, unexport it, "+
			"or declare field %s as an interface without it", h.name, h.Bare, r.model.Name())
	}
}

func (r *reader) checkAgainstModel(rule *rule) {
	for _, role := range []naming.Role{naming.Pre, naming.Ready} {
		if guard := rule.spec[role]; guard != nil {
			r.requireGuard(guard, rule, r.seenIn(guard.params, rule.params))
		}
	}
	if gen := rule.spec[naming.Gen]; gen != nil {
		r.requireGenerator(gen, rule, r.seenIn(gen.results, rule.params))
		if rule.gen != nil {
			r.add(gen.object, "the machine and the model both have %s; keep one", gen.name)
		}
	}
	switch step, post := rule.spec[naming.Plain], rule.spec[naming.Post]; {
	case step != nil && post != nil:
		r.add(post.object, "the model has both %s and %s, which takes its place; keep one", rule.bare, post.name)
	case step != nil:
		args := r.seenIn(step.params, rule.params)
		related := func(a, b types.Type) bool { return types.AssignableTo(a, b) || types.AssignableTo(b, a) }
		if !identical(args, step.params) || !slices.EqualFunc(r.seenIn(step.results, rule.judged(len(step.results))), step.results, related) {
			r.add(step.object, "the model's %s takes %s and returns %s; to match %s it must take %s and return %s", step.name,
				typeList(step.params), typeList(step.results), rule.name, typeList(args), typeList(r.seenIn(step.results, rule.results)))
		}
	case post != nil:
		want := r.seenIn(post.params, slices.Concat(rule.params, rule.judged(len(post.params)-len(rule.params))))
		if !identical(want, post.params) || !post.returnsBool() {
			r.add(post.object, "the model's %s must take the arguments and results of %s, %s, and return bool", post.name, rule.name, typeList(want))
		}
	case !rule.off:
		for _, t := range rule.judged(len(rule.results) - 1) {
			if !contains(r.handles, t) {
				r.lacks(rule.object, "%s returns %s, which nothing would check; give the model a method %s or Post_%[3]s, or return only an error or pooled values",
					rule.name, typeName(t), rule.bare)
			}
		}
	}
}

// judged returns the results that the model speaks of, given how many it does: it may leave out an error.
func (r *rule) judged(n int) []types.Type {
	if r.returnsError() && n == len(r.results)-1 {
		return r.results[:n]
	}
	return r.results
}
