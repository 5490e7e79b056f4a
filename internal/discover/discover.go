// Package discover says what a machine's names, tags and signatures mean, and what is wrong with them.
//
// It sees types only as a [Type], so that a run, which has reflection, and hegel vet, which has the
// source, accept the same machines and refuse the rest in the same words.
package discover

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/tags"
)

// A Machine is everything found on a struct type.
type Machine struct {
	Name       string
	Rules      []*Rule // those that are on, simplest first
	Invariants []*Invariant

	Setup, Teardown *Method
	Sut, Model      *Member
	Drawn, Pools    []*Member

	Handles  []Type        // the pooled types that join their pools, and come from them, by themselves
	Partners map[Type]Type // for each handle that the model returns, the model's type for it
	Skipped  []string      // which methods of the system are not rules, and why
}

// A Rule is one way to take a step.
type Rule struct {
	*Method
	Bare, Group string
	Weight      int
	ErrorFails  bool // it returns an error that must be nil

	Pre, Gen *Method                                       // on the machine
	Spec     struct{ Step, Post, Pre, Ready, Gen *Method } // on the model
}

// An Invariant is a check of the machine's state.
type Invariant struct {
	*Method
	Bare   string
	Always bool
}

// A Member is a field of the machine, or of a struct within it. A pool's Type is that of its values.
type Member struct {
	Field
	Within []Field // those that lead to it
	Limits tags.Limits
}

// Methods returns every method that a run may call.
func (m *Machine) Methods() []*Method {
	all := []*Method{m.Setup, m.Teardown}
	for _, r := range m.Rules {
		all = append(all, r.Method, r.Pre, r.Gen, r.Spec.Step, r.Spec.Post, r.Spec.Pre, r.Spec.Ready, r.Spec.Gen)
	}
	for _, inv := range m.Invariants {
		all = append(all, inv.Method)
	}
	return slices.DeleteFunc(all, func(m *Method) bool { return m == nil })
}

// A Problem names a mistake and its mend.
type Problem struct {
	Pos  token.Pos // of the declaration at fault, if there is one in sight
	Text string
}

// Problems are collected, so that they can be reported all at once.
type Problems []Problem

func (p *Problems) add(at token.Pos, format string, args ...any) {
	*p = append(*p, Problem{at, fmt.Sprintf(format, args...)})
}

// A Config is what [Read] cannot tell from a type.
type Config struct {
	// Generable says why arguments of type t cannot be generated, if they cannot.
	Generable func(t Type, handles []Type) error
	// Partial says that what the machine lacks may come from code that is not in sight.
	Partial bool
}

type reader struct {
	*Machine
	Config
	Problems

	methods      []*Method        // the machine's own
	rules        map[string]*Rule // by bare name
	hooks        []hook           // of the machine
	declarations []declaration
}

// lacks reports a problem that a further method could mend.
func (r *reader) lacks(at token.Pos, format string, args ...any) {
	if !r.Partial {
		r.add(at, format, args...)
	}
}

// Read reads the struct type t. It returns as much of the machine as makes sense, whatever the problems.
func Read(t Type, c Config) (*Machine, Problems) {
	r := &reader{Machine: &Machine{Name: "struct", Partners: map[Type]Type{}}, Config: c, rules: map[string]*Rule{}}
	if t.Name() != "" {
		r.Name = t.String()
	}
	r.readFields(t.Fields(), nil, "", []Type{t})
	r.readMethods(t)
	r.declareMethods()
	if r.Sut != nil && isUnknown(deref(r.Sut.Type)) || r.Model != nil && isUnknown(deref(r.Model.Type)) {
		r.Sut, r.Model, r.Partial = nil, nil, true // their methods are not known
	}
	model := r.readModel()
	r.deriveRules(model)
	r.configureRules()
	r.attachHooks()
	r.attachModel(model)
	r.checkAgainstModel()
	r.listRules()
	for _, m := range r.Methods() {
		r.requireRightT(m)
	}
	return r.Machine, r.Problems
}

func (r *reader) listRules() {
	for _, rule := range r.rules {
		if rule.Weight > 0 {
			r.Rules = append(r.Rules, rule)
		}
	}
	slices.SortFunc(r.Rules, func(a, b *Rule) int {
		return cmp.Or(len(a.Params)-len(b.Params), strings.Compare(a.Bare, b.Bare))
	})
	if len(r.Rules) > 0 {
		return
	}
	why := ""
	if len(r.rules) > 0 {
		why = " (every rule has weight=0)"
	} else if len(r.Skipped) > 0 {
		why = " (" + strings.Join(r.Skipped, "; ") + ")"
	}
	r.lacks(token.NoPos, `it has no rules; add an exported method such as Rule_Push, or tag a field hegel:"sut"%s`, why)
}

// Concurrent returns what more is wrong with the machine if several workers run it.
func (m *Machine) Concurrent() (p Problems) {
	for _, rule := range m.Rules {
		if rule.Pre != nil {
			p.add(rule.Pre.Pos, "%s cannot guard a rule that runs beside others, which may change the state between the check and the call; "+
				"check inside the rule, under the system's own lock, or move it to a model", rule.Pre.Name)
		}
	}
	return p
}
