package discover

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hegel/hegel/internal/naming"
)

var lockMethods = []string{"Lock", "Unlock", "TryLock", "RLock", "RUnlock", "TryRLock", "RLocker"}

// ownMethods returns the methods of t, but not those of a mutex that it embeds.
func ownMethods(t Type) []*Method {
	embedsLock := slices.ContainsFunc(Embedded(t), func(part Type) bool { return is(part, "sync", "Mutex", "RWMutex") })
	return slices.DeleteFunc(t.Methods(), func(m *Method) bool { return embedsLock && slices.Contains(lockMethods, m.Name) })
}

// readModel returns the model's methods. A plain one has the role Plain, under its whole name.
func (r *reader) readModel() (model []hook) {
	if r.Model == nil {
		return nil
	}
	for _, m := range ownMethods(r.Model.Type) {
		name, _ := naming.Parse(m.Name)
		if !slices.Contains([]naming.Role{naming.Pre, naming.Gen, naming.Post, naming.Ready}, name.Role) {
			name = naming.Name{Bare: m.Name}
		}
		if m.Name != "String" || r.rules["String"] != nil {
			model = append(model, hook{name.Role, name.Bare, m})
		}
	}
	if len(model) == 0 {
		r.add(r.Model.Pos, "the model, field %s, has no exported methods; give it one for each rule whose results it should predict", r.Model.Name)
	}
	return model
}

func (h hook) predicts() bool { return h.Role == naming.Plain || h.Role == naming.Post }

// deriveRules makes rules of the system's methods: those that the model has or, with no model,
// all that can be called.
func (r *reader) deriveRules(model []hook) {
	if r.Sut == nil {
		return
	}
	for _, m := range ownMethods(r.Sut.Type) {
		modelled := slices.ContainsFunc(model, func(h hook) bool { return h.Bare == m.Name && h.predicts() })
		if r.rules[m.Name] == nil && (modelled || r.isDeclared(m.Name) || r.Model == nil && r.canCall(m)) {
			m.OnSut = true
			r.addRule(m.Name, "", m)
		}
		if rule := r.rules[m.Name]; rule != nil && r.Model == nil && m.returnsError() {
			rule.ErrorFails = false // with no model to say otherwise, what the system may return is a result
		}
	}
}

func (r *reader) canCall(m *Method) bool {
	if slices.ContainsFunc(r.hooks, func(h hook) bool { return h.Role == naming.Gen && h.Bare == m.Name }) {
		return true
	}
	err := m.checkT()
	for i := 0; i < len(m.Params) && err == nil; i++ {
		err = r.Generable(m.Params[i], r.Handles)
	}
	if err != nil {
		r.Skipped = append(r.Skipped, fmt.Sprintf("%s.%s is not a rule: %v", r.Sut.Name, m.Name, err))
	}
	return err == nil
}

func (r *reader) attachModel(model []hook) {
	for _, h := range model {
		rule := r.rules[h.Bare]
		if rule == nil {
			r.explainOrphan(h)
			continue
		}
		switch spec := &rule.Spec; h.Role {
		case naming.Plain:
			spec.Step = h.Method
			r.learnPartners(rule.Results, h.Results)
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

func (r *reader) explainOrphan(h hook) {
	if _, err := naming.Parse(h.Name); err != nil {
		r.add(h.Pos, "on the model, %v", err)
	} else if !h.predicts() {
		r.lacks(h.Pos, "the model's %s has no rule %s; give the model a method %[2]s, or mend the name", h.Name, h.Bare)
	} else {
		r.lacks(h.Pos, "the model's %s has no rule; add Rule_%s to the machine or %[2]s to the system, unexport it, "+
			"or declare field %s as an interface without it", h.Name, h.Bare, r.Model.Name)
	}
}

// checkAgainstModel checks that each rule's methods on the model fit it.
func (r *reader) checkAgainstModel() {
	if r.Model == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(r.rules)) {
		rule := r.rules[name]
		spec := rule.Spec
		for _, guard := range []*Method{spec.Pre, spec.Ready} {
			if guard != nil {
				r.requireGuard(guard, rule, r.seenIn(guard.Params, rule.Params))
			}
		}
		if spec.Gen != nil {
			r.requireGenerator(spec.Gen, rule, r.seenIn(spec.Gen.Results, rule.Params))
			if rule.Gen != nil {
				r.add(spec.Gen.Pos, "the machine and the model both have %s; keep one", spec.Gen.Name)
			}
		}
		switch {
		case spec.Step != nil && spec.Post != nil:
			r.add(spec.Post.Pos, "the model has both %s and %s, which takes its place; keep one", name, spec.Post.Name)
		case spec.Step != nil:
			r.requireStep(spec.Step, rule)
		case spec.Post != nil:
			r.requirePost(spec.Post, rule)
		case rule.Weight > 0:
			r.requireUnjudged(rule)
		}
	}
}

// judge returns the results that the model speaks of, given how many it does.
// It may leave out a trailing error, which must then be nil.
func (r *Rule) judge(n int) []Type {
	if r.ErrorFails = r.returnsError() && n == len(r.Results)-1; r.ErrorFails {
		return r.Results[:n]
	}
	return r.Results
}

func (r *reader) requireStep(m *Method, rule *Rule) {
	args, results := r.seenIn(m.Params, rule.Params), r.seenIn(m.Results, rule.judge(len(m.Results)))
	related := func(a, b Type) bool { return a.AssignableTo(b) || b.AssignableTo(a) }
	if !slices.Equal(args, m.Params) || !slices.EqualFunc(results, m.Results, related) {
		r.add(m.Pos, "the model's %s takes %s and returns %s; to match %s it must take %s and return %s", m.Name,
			list(m.Params), list(m.Results), rule.Name, list(args), list(r.seenIn(m.Results, rule.Results)))
	}
}

func (r *reader) requirePost(m *Method, rule *Rule) {
	want := r.seenIn(m.Params, slices.Concat(rule.Params, rule.judge(len(m.Params)-len(rule.Params))))
	if !slices.Equal(want, m.Params) || !m.returnsBool() {
		r.add(m.Pos, "the model's %s must take the arguments and results of %s, %s, and return bool", m.Name, rule.Name, list(want))
	}
}

func (r *reader) requireUnjudged(rule *Rule) {
	for _, t := range rule.judge(len(rule.Results) - 1) {
		if !slices.Contains(r.Handles, t) {
			r.lacks(rule.Pos, "%s returns %s, which nothing would check; give the model a method %s or Post_%[3]s, or return only an error or pooled values",
				rule.Name, t, rule.Bare)
		}
	}
}
