// Package registry describes a machine as plain data: its rules, invariants, hooks and fields.
// Package hegel fills a Registry by reflection, once for each type, and nothing changes it after.
package registry

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hegel/hegel/internal/call"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

// A Registry is everything found on a machine's type.
type Registry struct {
	Type       reflect.Type // a struct
	Name       string
	Rules      []*Rule // simplest first
	Invariants []Invariant

	Setup, Teardown *Method
	Sut, Model      *Field
	Drawn           []*Field
	Pools           []*Field

	// Partners gives, for each handle type that the model returns, the model's type for it.
	Partners map[reflect.Type]reflect.Type
	// Stateless marks a property: one rule, called once in each case.
	Stateless bool
	// Skipped says which methods of the system are not rules, and why.
	Skipped []string
}

// A Rule is one way to take a step.
type Rule struct {
	*Method
	Name, Group string
	Weight      int
	OnSut       bool // the method is the system's own
	ErrorFails  bool // it returns an error that must be nil

	Pre, Gen *Method // on the machine
	Spec     Spec
}

// A Spec is the methods of the model that concern one rule. Any may be nil.
type Spec struct{ Step, Post, Pre, Ready, Gen *Method }

// An Invariant is a check of the machine's state.
type Invariant struct {
	*Method
	Name   string
	Always bool
}

// A Field is a field of the machine, or of a struct within it.
type Field struct {
	Name   string
	Type   reflect.Type // for a pool, that of its values
	Path   []Hop
	Limits tags.Limits
	// Handles marks a pool whose values join it, and come from it, by themselves.
	Handles bool
}

// A Hop leads from a struct to one of its fields and, if Target is set, on through that pointer.
type Hop struct {
	Offset uintptr
	Target reflect.Type
}

// In returns the field's address in a machine, filling in nil embedded pointers on the way.
func (f *Field) In(machine raw.Addr) raw.Addr {
	at := machine
	for _, hop := range f.Path {
		at = at.Add(hop.Offset)
		if hop.Target != nil {
			pointer := raw.As[raw.Addr](at)
			if pointer.IsNil() {
				*pointer = raw.OfValue(reflect.New(hop.Target).Elem())
			}
			at = *pointer
		}
	}
	return at
}

// Value returns the field in a machine.
func (f *Field) Value(machine raw.Addr) reflect.Value { return f.In(machine).Value(f.Type) }

// PoolOf returns the number of the pool of handles of type t, or -1.
// Of several pools of one type, that is the first.
func (r *Registry) PoolOf(t reflect.Type) int {
	return slices.IndexFunc(r.Pools, func(f *Field) bool { return f.Handles && f.Type == t })
}

// RuleNames returns the bare names of the rules.
func (r *Registry) RuleNames() []string {
	names := make([]string, len(r.Rules))
	for i, rule := range r.Rules {
		names[i] = rule.Name
	}
	return names
}

// TypeName returns the name of t without packages.
func TypeName(t reflect.Type) string {
	var name []byte
	word := 0 // where in name the present one begins
	for _, c := range []byte(strings.ReplaceAll(t.String(), "interface {}", "any")) {
		if c == '.' && len(name) > word {
			name = name[:word]
		} else if name = append(name, c); strings.IndexByte(`.*[](){},; "`, c) >= 0 {
			word = len(name)
		}
	}
	return string(name)
}

// TypeList returns the types of slots as a signature would list them.
func TypeList(slots []call.Slot) string {
	names := make([]string, len(slots))
	for i, s := range slots {
		names[i] = TypeName(s.Type)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// String returns the registry as a table.
func (r *Registry) String() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, r.Name)
	for _, rule := range r.Rules {
		group := "no group"
		if rule.Group != "" {
			group = "group " + rule.Group
		}
		fmt.Fprintf(w, "  rule\t%s%s\t%s, weight %d%s\n", rule.Name, TypeList(rule.Params), group, rule.Weight, rule.hooks())
	}
	for _, inv := range r.Invariants {
		when := "sampled"
		if inv.Always {
			when = "always"
		}
		fmt.Fprintf(w, "  invariant\t%s\t%s\n", inv.Name, when)
	}
	list := func(role string, fields ...*Field) {
		for _, f := range fields {
			if f != nil {
				fmt.Fprintf(w, "  %s\t%s\t%s\n", role, f.Name, TypeName(f.Type))
			}
		}
	}
	list("system", r.Sut)
	list("model", r.Model)
	list("drawn", r.Drawn...)
	list("pool", r.Pools...)
	w.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}

func (r *Rule) hooks() (text string) {
	for _, m := range []*Method{r.Pre, r.Gen} {
		if m != nil {
			text += ", " + m.Name
		}
	}
	for _, m := range []*Method{r.Spec.Step, r.Spec.Post, r.Spec.Pre, r.Spec.Ready, r.Spec.Gen} {
		if m != nil {
			text += ", model's " + m.Name
		}
	}
	return text
}

// HoldsHandles reports whether a value of type t can have a handle within it.
func (r *Registry) HoldsHandles(t reflect.Type) bool { return r.holdsHandles(t, nil) }

func (r *Registry) holdsHandles(t reflect.Type, within []reflect.Type) bool {
	if r.PoolOf(t) >= 0 {
		return true
	}
	if k := t.Kind(); k < reflect.Array || k == reflect.String || slices.Contains(within, t) {
		return false
	}
	within = append(within, t)
	switch t.Kind() {
	case reflect.Map:
		return r.holdsHandles(t.Key(), within) || r.holdsHandles(t.Elem(), within)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return r.holdsHandles(t.Elem(), within)
	case reflect.Struct:
		for f := range t.Fields() {
			if r.holdsHandles(f.Type, within) {
				return true
			}
		}
	}
	return false
}
