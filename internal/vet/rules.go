package vet

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/naming"
	"github.com/hegel/hegel/internal/tags"
)

// A reader checks one machine or property, under one run's options.
type reader struct {
	*checker
	site    token.Pos // for problems with no line of their own in this package
	options options
	partial bool // what it lacks may come from code that is not in sight

	name       string
	methods    []*method
	inherited  []*method // from an embedded system or model
	sut, model *types.Var
	handles    []types.Type
	partners   []partner

	declarations []declaration
	rules        map[string]*rule // by bare name
	invariants   map[string]*method
	hooks        []hook
	skipped      []string // why methods of the system are not rules
}

type rule struct {
	*method
	bare, group string
	off         bool
	pre, gen    *method
	spec        map[naming.Role]*method // on the model
}

// A hook is a method that belongs to the rule of its bare name.
type hook struct {
	naming.Name
	*method
}

// A declaration is a rule= or invariant= tag.
type declaration struct {
	tags.Tag
	field *types.Var
}

func (c *checker) newReader(site token.Pos, o options) *reader {
	return &reader{checker: c, site: site, options: o, rules: map[string]*rule{}, invariants: map[string]*method{}}
}

func (r *reader) add(at types.Object, format string, args ...any) {
	pos := r.site
	if at != nil && at.Pkg() == r.Pkg {
		pos = at.Pos()
	}
	r.report(pos, format, args...)
}

// lacks reports a problem that a further method could mend.
func (r *reader) lacks(at types.Object, format string, args ...any) {
	if !r.partial {
		r.add(at, format, args...)
	}
}

func (r *reader) read(t types.Type) {
	r.name = "struct"
	if _, name := nameOf(t); name != "" {
		r.name = typeName(t)
	}
	r.readFields(structOf(t), "", []types.Type{t})
	r.methods = slices.DeleteFunc(methodsOf(t), func(m *method) bool { return exported(r.inherited, m.name) != nil })
	r.readMethods()
	r.findAmbiguous(t)
	r.declareMethods()
	for _, f := range []*types.Var{r.sut, r.model} {
		if f != nil && isTypeParam(deref(f.Type())) { // its methods are not known
			r.sut, r.model, r.partial = nil, nil, true
		}
	}
	model := r.readModel()
	r.deriveRules(model)
	r.configureRules()
	r.attachHooks()
	r.attachModel(model)
	r.checkRules()
}

func (r *reader) readMethods() {
	for _, m := range r.methods {
		if !token.IsExported(m.name) {
			r.checkUnexported(m)
			continue
		}
		name, err := naming.Parse(m.name)
		if err != nil && !r.isDeclared(m.name) {
			r.add(m.object, "%v", err)
		}
		switch name.Role {
		case naming.Plain:
		case naming.Rule:
			r.addRule(name.Bare, name.Group, m)
		case naming.Invariant:
			r.addInvariant(name.Bare, m)
		case naming.Setup:
			r.requireErrorAtMost(m)
			r.requireGenerable(m, nil)
			r.checkLostWrites(m)
			r.checkOuterT(m)
		case naming.Teardown:
			r.requireErrorAtMost(m)
			r.requireNoParams(m)
			r.checkOuterT(m)
		case naming.Pre, naming.Gen:
			r.hooks = append(r.hooks, hook{name, m})
			r.checkOuterT(m)
		default:
			r.add(m.object, `%s belongs on a model, not on the machine; move it to the type of the field tagged hegel:"model"`, m.name)
		}
	}
}

func capitalized(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// checkUnexported reports a method that lacks only its capital, unless it serves as a helper.
func (r *reader) checkUnexported(m *method) {
	name, _ := naming.Parse(capitalized(m.name))
	if name.Role == naming.Plain || m.object.Pkg() != r.Pkg {
		return
	}
	for _, used := range r.TypesInfo.Uses {
		if used.Pos() == m.object.Pos() {
			return
		}
	}
	r.add(m.object, "method %s would never be called, as hegel cannot see unexported methods; rename it %s", m.name, capitalized(m.name))
}

func (r *reader) isDeclared(method string) bool {
	return slices.ContainsFunc(r.declarations, func(d declaration) bool { return d.Rule == method || d.Invariant == method })
}

func (r *reader) addRule(bare, group string, m *method) *rule {
	if other := r.rules[bare]; other != nil {
		r.add(m.object, "%s and %s are both rule %s; rule names are unique across groups, so rename one", other.name, m.name, bare)
		return other
	}
	r.rules[bare] = &rule{method: m, bare: bare, group: group, spec: map[naming.Role]*method{}}
	return r.rules[bare]
}

func (r *reader) addInvariant(bare string, m *method) {
	if other := r.invariants[bare]; other != nil {
		r.add(m.object, "%s and %s are both invariant %s; rename one", other.name, m.name, bare)
		return
	}
	r.invariants[bare] = m
	r.requireNoParams(m)
	r.requireVerdict(m)
	r.checkOuterT(m)
}

// findAmbiguous reports the methods that Go drops because two embedded types have them.
func (r *reader) findAmbiguous(t types.Type) {
	promoted, reported := methodsOf(t), map[string]bool{}
	for _, part := range embeddedIn(t, func(f *types.Var) bool { return f == r.sut || f == r.model }) {
		for _, m := range methodsOf(part) {
			if name, _ := naming.Parse(m.name); name.Role != naming.Plain && exported(promoted, m.name) == nil && !reported[m.name] {
				reported[m.name] = true
				r.lacks(nil, "%s is ambiguous: Go does not promote it from the embedded types, as more than one has that name; "+
					"rename one, or declare %[1]s on %s itself", m.name, r.name)
			}
		}
	}
}

// declareMethods makes rules and invariants of the plain methods that tags name.
func (r *reader) declareMethods() {
	for _, d := range r.declarations {
		name := cmp.Or(d.Rule, d.Invariant)
		parsed, _ := naming.Parse(name)
		switch m := exported(r.methods, name); {
		case parsed.Role != naming.Plain:
			r.add(d.field, "a tag names %s, whose name has a meaning already; give the bare name of a rule or invariant, or a plain method", name)
		case d.Rule != "":
			if m != nil && r.rules[name] == nil {
				r.addRule(name, "", m)
			}
		case r.invariants[name] != nil:
		case m != nil:
			r.addInvariant(name, m)
		default:
			r.lacks(d.field, "the tag invariant=%s names nothing; add an exported method %[1]s to %s, or mend the tag", name, r.name)
		}
	}
}

func (r *reader) configureRules() {
	seen := map[string]bool{}
	for _, d := range r.declarations {
		rule, group, off := r.rules[d.Rule], strings.ToLower(d.Group), d.HasWeight && d.Weight == 0
		switch {
		case d.Rule == "":
		case seen[d.Rule]:
			r.add(d.field, "two tags configure rule %s; merge them", d.Rule)
		case rule == nil && off && r.sut != nil && exported(methodsOf(r.sut.Type()), d.Rule) != nil:
		case rule == nil:
			r.lacks(d.field, "the tag rule=%s names nothing; add an exported method %[1]s or Rule_%[1]s to %s, or mend the tag", d.Rule, r.name)
		case group != "" && rule.group != "" && group != rule.group:
			r.add(d.field, "%s is in group %s by its name and %s by its tag; drop one", rule.name, rule.group, group)
		default:
			rule.off = off
		}
		seen[d.Rule] = true
	}
}

func (r *reader) attachHooks() {
	for _, h := range r.hooks {
		switch rule := r.rules[h.Bare]; {
		case rule == nil:
			r.lacks(h.object, "%s has no rule %s; add Rule_%[2]s, or mend the name, which takes no group", h.name, h.Bare)
		case h.Role == naming.Pre:
			rule.pre = h.method
			r.requireGuard(h.method, rule, rule.params)
		default:
			rule.gen = h.method
			r.requireGenerator(h.method, rule, rule.params)
		}
	}
}

func (r *reader) checkRules() {
	enabled := false
	for _, rule := range r.rules {
		if r.model != nil {
			r.checkAgainstModel(rule)
		}
		if rule.off {
			continue
		}
		enabled = true
		if rule.gen == nil && rule.spec[naming.Gen] == nil {
			r.requireGenerable(rule.method, r.handles)
		}
		if slices.Contains(r.methods, rule.method) { // the system's own methods are not ours to judge
			r.checkLostWrites(rule.method)
			r.checkOuterT(rule.method)
		}
	}
	why := ""
	if len(r.rules) > 0 {
		why = " (every rule has weight=0)"
	} else if len(r.skipped) > 0 {
		why = " (" + strings.Join(r.skipped, "; ") + ")"
	}
	if !enabled {
		r.lacks(nil, `it has no rules; add an exported method such as Rule_Push, or tag a field hegel:"sut"%s`, why)
	}
}

// refuseGuards is for runs with several workers.
func (r *reader) refuseGuards() {
	for _, rule := range r.rules {
		if rule.pre != nil && !rule.off {
			r.add(rule.pre.object, "%s cannot guard a rule that runs beside others, which may change the state between the check and the call; "+
				"check inside the rule, under the system's own lock, or move it to a model", rule.pre.name)
		}
	}
}
