package hegel

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/naming"
	"github.com/hegel/hegel/internal/registry"
	"github.com/hegel/hegel/internal/tags"
	"github.com/hegel/hegel/internal/values"
)

// A discoverer fills a registry from the names and tags of a machine's type.
type discoverer struct {
	*registry.Registry
	problems
	use []values.Override

	rules        map[string]*registry.Rule // by bare name
	hooks        []hook                    // of the machine
	declarations []tags.Tag                // rule= and invariant=
	embedded     []reflect.Type            // a system or model whose methods the machine only inherits
}

// A hook is a method that belongs to the rule of its bare name.
type hook struct {
	naming.Name
	*registry.Method
}

func discover(t reflect.Type, use []values.Override) (*registry.Registry, problems) {
	d := &discoverer{
		Registry: &registry.Registry{Type: t, Name: registry.TypeName(t), Partners: map[reflect.Type]reflect.Type{}},
		use:      use,
		rules:    map[string]*registry.Rule{},
	}
	if t.Name() == "" {
		d.Registry.Name = "struct"
	}
	d.readFields(t, nil, "", []reflect.Type{t})
	d.readMethods()
	d.findAmbiguous(t, []reflect.Type{t})
	d.declareMethods()
	model := d.readModel()
	d.deriveRules(model)
	d.configureRules()
	d.attachHooks()
	d.attachModel(model)

	for _, rule := range d.rules {
		if rule.Weight > 0 {
			d.Rules = append(d.Rules, rule)
		}
	}
	slices.SortFunc(d.Rules, func(a, b *registry.Rule) int {
		return cmp.Or(len(a.Params)-len(b.Params), strings.Compare(a.Name, b.Name))
	})
	d.checkAgainstModel()
	if len(d.Rules) == 0 {
		d.add(`it has no rules; add an exported method such as Rule_Push, or tag a field hegel:"sut"%s`, d.whyNoRules())
	}
	return d.Registry, d.problems
}

func (d *discoverer) whyNoRules() string {
	switch {
	case len(d.rules) > 0:
		return " (every rule has weight=0)"
	case len(d.Skipped) > 0:
		return " (" + strings.Join(d.Skipped, "; ") + ")"
	}
	return ""
}

func discoverProperty(fn reflect.Value) (*registry.Registry, problems) {
	m := registry.NewFunc("property", fn)
	d := &discoverer{Registry: &registry.Registry{
		Type: reflect.TypeFor[struct{}](), Name: registry.TypeName(fn.Type()), Stateless: true,
		Rules: []*registry.Rule{{Method: m, Name: m.Name, Weight: 1}},
	}}
	d.requireVerdict(m)
	return d.Registry, d.problems
}

func (d *discoverer) readMethods() {
	for m := range reflect.PointerTo(d.Type).Methods() {
		if slices.ContainsFunc(d.embedded, func(t reflect.Type) bool { return hasMethod(t, m.Name) }) {
			continue
		}
		name, err := naming.Parse(m.Name)
		if err != nil && !d.isDeclared(m.Name) {
			d.add("%v", err)
		}
		if err != nil || name.Role == naming.Plain {
			continue
		}
		switch method := registry.NewMethod(d.Type, m); name.Role {
		case naming.Rule:
			d.addRule(name.Bare, name.Group, method)
		case naming.Invariant:
			d.addInvariant(name.Bare, name.Always, method)
		case naming.Setup:
			d.Setup = method
			d.requireErrorAtMost(method)
		case naming.Teardown:
			d.Teardown = method
			d.requireErrorAtMost(method)
			d.requireNoParams(method)
		case naming.Pre, naming.Gen:
			d.hooks = append(d.hooks, hook{name, method})
		default:
			d.add(`%s belongs on a model, not on the machine; move it to the type of the field tagged hegel:"model"`, m.Name)
		}
	}
}

func hasMethod(holder reflect.Type, name string) bool {
	_, ok := registry.MethodSet(holder).MethodByName(name)
	return ok
}

func (d *discoverer) isDeclared(method string) bool {
	return slices.ContainsFunc(d.declarations, func(t tags.Tag) bool { return t.Rule == method || t.Invariant == method })
}

func (d *discoverer) addRule(name, group string, m *registry.Method) *registry.Rule {
	if other := d.rules[name]; other != nil {
		d.add("%s and %s are both rule %s; rule names are unique across groups, so rename one", other.Method.Name, m.Name, name)
		return other
	}
	d.rules[name] = &registry.Rule{Method: m, Name: name, Group: group, Weight: 1, ErrorFails: m.ReturnsError()}
	return d.rules[name]
}

func (d *discoverer) invariant(name string) int {
	return slices.IndexFunc(d.Invariants, func(inv registry.Invariant) bool { return inv.Name == name })
}

func (d *discoverer) addInvariant(name string, always bool, m *registry.Method) {
	if i := d.invariant(name); i >= 0 {
		d.add("%s and %s are both invariant %s; rename one", d.Invariants[i].Method.Name, m.Name, name)
		return
	}
	d.requireNoParams(m)
	d.requireVerdict(m)
	d.Invariants = append(d.Invariants, registry.Invariant{Method: m, Name: name, Always: always})
}

// findAmbiguous reports the methods that Go drops because two embedded types have them.
func (d *discoverer) findAmbiguous(t reflect.Type, within []reflect.Type) {
	for f := range t.Fields() {
		if !f.Anonymous || slices.Contains(d.embedded, f.Type) {
			continue
		}
		for m := range registry.MethodSet(f.Type).Methods() {
			if name, err := naming.Parse(m.Name); err == nil && name.Role != naming.Plain && !hasMethod(d.Type, m.Name) {
				d.add("%s is ambiguous: Go does not promote it from the embedded types, as more than one has that name; "+
					"rename one, or declare %[1]s on %s itself", m.Name, d.Registry.Name)
			}
		}
		if inner := structOf(f.Type); inner != nil && !slices.Contains(within, inner) {
			d.findAmbiguous(inner, append(within, inner))
		}
	}
}

// declareMethods makes rules and invariants of the plain methods that tags name.
func (d *discoverer) declareMethods() {
	for _, tag := range d.declarations {
		name := cmp.Or(tag.Rule, tag.Invariant)
		m, isMethod := reflect.PointerTo(d.Type).MethodByName(name)
		isMethod = isMethod && !slices.ContainsFunc(d.embedded, func(t reflect.Type) bool { return hasMethod(t, name) })
		if parsed, err := naming.Parse(name); err == nil && parsed.Role != naming.Plain {
			d.add("a tag names %s, whose name has a meaning already; give the bare name of a rule or invariant, or a plain method", name)
			continue
		}
		switch i := d.invariant(name); {
		case tag.Rule != "":
			if isMethod && d.rules[name] == nil {
				d.addRule(name, "", registry.NewMethod(d.Type, m))
			}
		case i >= 0:
			d.Invariants[i].Always = d.Invariants[i].Always || tag.Always
		case isMethod:
			d.addInvariant(name, tag.Always, registry.NewMethod(d.Type, m))
		default:
			d.add("the tag invariant=%s names nothing; add an exported method %[1]s to %s, or mend the tag", name, d.Registry.Name)
		}
	}
}

func (d *discoverer) configureRules() {
	seen := map[string]bool{}
	for _, tag := range d.declarations {
		rule, group := d.rules[tag.Rule], strings.ToLower(tag.Group)
		switch {
		case tag.Rule == "":
		case seen[tag.Rule]:
			d.add("two tags configure rule %s; merge them", tag.Rule)
		case rule == nil && d.isOff(tag.Rule) && d.Sut != nil && hasMethod(d.Sut.Type, tag.Rule):
		case rule == nil:
			d.add("the tag rule=%s names nothing; add an exported method %[1]s or Rule_%[1]s to %s, or mend the tag", tag.Rule, d.Registry.Name)
		case group != "" && rule.Group != "" && group != rule.Group:
			d.add("%s is in group %s by its name and %s by its tag; drop one", rule.Method.Name, rule.Group, group)
		default:
			rule.Group = cmp.Or(group, rule.Group)
			if tag.HasWeight {
				rule.Weight = tag.Weight
			}
		}
		seen[tag.Rule] = true
	}
}

func (d *discoverer) isOff(rule string) bool {
	return slices.ContainsFunc(d.declarations, func(t tags.Tag) bool { return t.Rule == rule && t.HasWeight && t.Weight == 0 })
}

func (d *discoverer) attachHooks() {
	for _, h := range d.hooks {
		switch rule := d.ruleOf(h); {
		case rule == nil:
		case h.Role == naming.Pre:
			rule.Pre = h.Method
			d.requireGuard(h.Method, rule, sameType)
		default:
			rule.Gen = h.Method
			d.requireGenerator(h.Method, rule, sameType)
		}
	}
}

func (d *discoverer) ruleOf(h hook) *registry.Rule {
	rule := d.rules[h.Bare]
	if rule == nil {
		d.add("%s has no rule %s; add Rule_%[2]s, or mend the name, which takes no group", h.Method.Name, h.Bare)
	}
	return rule
}
