package discover

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/naming"
)

// A hook is a method that belongs to the rule of its bare name.
type hook struct {
	Role naming.Role
	Bare string
	*Method
}

// readMethods reads the machine's methods, but not those that it inherits from its system or model.
func (r *reader) readMethods(t Type) {
	promoted := t.Methods()
	r.methods = promoted
	var roles []Type
	for _, f := range []*Member{r.Sut, r.Model} {
		if f != nil && f.Embedded {
			inherited := f.Type.Methods()
			r.methods = slices.DeleteFunc(slices.Clone(r.methods), func(m *Method) bool { return find(inherited, m.Name) != nil })
			roles = append(roles, f.Type)
		}
	}
	for _, m := range r.methods {
		r.readMethod(m)
	}
	for _, part := range Embedded(t, roles...) {
		for _, m := range part.Methods() {
			if name, _ := naming.Parse(m.Name); name.Role != naming.Plain && find(promoted, m.Name) == nil {
				r.lacks(token.NoPos, "%s is ambiguous: Go does not promote it from the embedded types, as more than one has that name; "+
					"rename one, or declare %[1]s on %s itself", m.Name, r.Name)
			}
		}
	}
}

func (r *reader) readMethod(m *Method) {
	name, err := naming.Parse(m.Name)
	if err != nil && !r.isDeclared(m.Name) {
		r.add(m.Pos, "%v", err)
	}
	switch name.Role {
	case naming.Plain:
	case naming.Rule:
		r.addRule(name.Bare, name.Group, m)
	case naming.Invariant:
		r.addInvariant(name.Bare, name.Always, m)
	case naming.Setup:
		r.Setup = m
		r.requireErrorAtMost(m)
	case naming.Teardown:
		r.Teardown = m
		r.requireErrorAtMost(m)
		r.requireNoParams(m)
	case naming.Pre, naming.Gen:
		r.hooks = append(r.hooks, hook{name.Role, name.Bare, m})
	default:
		r.add(m.Pos, `%s belongs on a model, not on the machine; move it to the type of the field tagged hegel:"model"`, m.Name)
	}
}

func (r *reader) isDeclared(method string) bool {
	return slices.ContainsFunc(r.declarations, func(d declaration) bool { return d.Rule == method || d.Invariant == method })
}

func (r *reader) addRule(bare, group string, m *Method) {
	if other := r.rules[bare]; other != nil {
		r.add(m.Pos, "%s and %s are both rule %s; rule names are unique across groups, so rename one", other.Name, m.Name, bare)
		return
	}
	r.rules[bare] = &Rule{Method: m, Bare: bare, Group: group, Weight: 1, ErrorFails: m.returnsError()}
}

func (r *reader) invariant(bare string) *Invariant {
	if i := slices.IndexFunc(r.Invariants, func(inv *Invariant) bool { return inv.Bare == bare }); i >= 0 {
		return r.Invariants[i]
	}
	return nil
}

func (r *reader) addInvariant(bare string, always bool, m *Method) {
	if other := r.invariant(bare); other != nil {
		r.add(m.Pos, "%s and %s are both invariant %s; rename one", other.Name, m.Name, bare)
		return
	}
	r.requireNoParams(m)
	r.requireVerdict(m)
	r.Invariants = append(r.Invariants, &Invariant{m, bare, always})
}

// declareMethods makes rules and invariants of the plain methods that tags name.
func (r *reader) declareMethods() {
	for _, d := range r.declarations {
		name := cmp.Or(d.Rule, d.Invariant)
		parsed, _ := naming.Parse(name)
		switch m, inv := find(r.methods, name), r.invariant(name); {
		case parsed.Role != naming.Plain:
			r.add(d.pos, "a tag names %s, whose name has a meaning already; give the bare name of a rule or invariant, or a plain method", name)
		case d.Rule != "":
			if m != nil && r.rules[name] == nil {
				r.addRule(name, "", m)
			}
		case inv != nil:
			inv.Always = inv.Always || d.Always
		case m != nil:
			r.addInvariant(name, d.Always, m)
		default:
			r.lacks(d.pos, "the tag invariant=%s names nothing; add an exported method %[1]s to %s, or mend the tag", name, r.Name)
		}
	}
}

func (r *reader) configureRules() {
	seen := map[string]bool{}
	for _, d := range r.declarations {
		switch rule, group := r.rules[d.Rule], strings.ToLower(d.Group); {
		case d.Rule == "":
		case seen[d.Rule]:
			r.add(d.pos, "two tags configure rule %s; merge them", d.Rule)
		case rule == nil && d.HasWeight && d.Weight == 0 && r.Sut != nil && find(r.Sut.Type.Methods(), d.Rule) != nil:
		case rule == nil:
			r.lacks(d.pos, "the tag rule=%s names nothing; add an exported method %[1]s or Rule_%[1]s to %s, or mend the tag", d.Rule, r.Name)
		case group != "" && rule.Group != "" && group != rule.Group:
			r.add(d.pos, "%s is in group %s by its name and %s by its tag; drop one", rule.Name, rule.Group, group)
		default:
			rule.Group = cmp.Or(group, rule.Group)
			if d.HasWeight {
				rule.Weight = d.Weight
			}
		}
		seen[d.Rule] = true
	}
}

func (r *reader) attachHooks() {
	for _, m := range r.methods {
		for _, role := range []naming.Role{naming.Pre, naming.Gen} {
			if bare, ok := strings.CutPrefix(m.Name, role.String()); ok && r.rules[bare] != nil && r.rules[m.Name] == nil && !r.isDeclared(m.Name) {
				r.add(m.Pos, "%v", naming.NearMiss(m.Name, role.String()+"_"+bare))
			}
		}
	}
	for _, h := range r.hooks {
		switch rule := r.rules[h.Bare]; {
		case rule == nil:
			r.lacks(h.Pos, "%s has no rule %s; add Rule_%[2]s, or mend the name, which takes no group", h.Name, h.Bare)
		case h.Role == naming.Pre:
			rule.Pre = h.Method
			r.requireGuard(h.Method, rule, rule.Params)
		default:
			rule.Gen = h.Method
			r.requireGenerator(h.Method, rule, rule.Params)
		}
	}
}
