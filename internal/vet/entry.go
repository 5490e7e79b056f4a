package vet

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/discover"
	"github.com/hegel/hegel/internal/naming"
	"github.com/hegel/hegel/internal/tags"
)

// entryPoints gives the place of the machine or property among each function's arguments.
var entryPoints = map[string]struct {
	argument             int
	concurrent, property bool
	either               bool // a machine or a property
}{
	"Run": {argument: 1}, "Fuzz": {argument: 1, either: true}, "Check": {},
	"Replay": {argument: 1, either: true}, "ReplayConcurrent": {argument: 1, either: true, concurrent: true},
	"RunConcurrent": {argument: 1, concurrent: true}, "CheckConcurrent": {concurrent: true},
	"ForAll": {argument: 1, property: true}, "CheckAll": {property: true},
}

// checkEntryPoint checks a call, if it starts a run, and returns the machine's type if that is known.
func (c *checker) checkEntryPoint(call *ast.CallExpr) discover.Type {
	_, fn := c.hegelFunc(call)
	if fn == nil {
		return nil
	}
	entry, ok := entryPoints[fn.Name()]
	if !ok || len(call.Args) <= entry.argument {
		return nil
	}
	arg := call.Args[entry.argument]
	r := reader{c, arg.Pos(), c.readOptions(call.Args[min(fn.Signature().Params().Len()-1, len(call.Args)):])}
	t := c.TypesInfo.TypeOf(arg)
	if _, spread := t.(*types.Tuple); spread || types.IsInterface(t) {
		return nil
	}
	c.checkOuterTIn(arg)
	if entry.property || entry.either && isProperty(c.wrap(t)) {
		property, problems := discover.Property(c.wrap(t))
		r.include(problems)
		r.requireGenerable(property, nil)
		return nil
	}
	machine, factory, problems := discover.Argument(c.wrap(t))
	r.include(problems)
	r.requireGenerable(factory, nil)
	if machine != nil {
		if m := r.checkMachine(machine, false); entry.concurrent && r.options.severalWorkers() {
			r.include(m.Concurrent())
		}
	}
	return machine
}

// isProperty tells a property from a function that returns a machine.
func isProperty(t discover.Type) bool {
	if t == nil || t.Kind() != reflect.Func {
		return false
	}
	_, out := t.Signature()
	return len(out) == 0 || out[0].Kind() != reflect.Pointer && out[0].Kind() != reflect.Invalid
}

// checkOtherMachines reads the types that look like machines, though no entry point is seen to take them.
func (c *checker) checkOtherMachines(passed []types.Type) {
	judged := map[types.Type]bool{}
	for _, t := range passed {
		judged[origin(t)], judged[origin(t).Underlying()] = true, true
	}
	for n := range c.nodes() {
		if s, ok := n.(*ast.StructType); ok {
			for _, embedded := range discover.Embedded(c.wrap(c.TypesInfo.TypeOf(s))) {
				part := unwrap(embedded)
				// A type that embeds itself is still whole.
				judged[origin(part)] = judged[origin(part)] || origin(part).Underlying() != c.TypesInfo.TypeOf(s)
			}
		}
	}
	for n := range c.nodes() {
		var t types.Type
		partial := false
		switch n := n.(type) {
		case *ast.TypeSpec:
			if t = c.TypesInfo.TypeOf(n.Name); n.Assign.IsValid() {
				continue
			}
			judged[t.Underlying()] = true
			partial = n.Name.IsExported() && !strings.HasSuffix(c.Fset.File(n.Pos()).Name(), "_test.go")
		case *ast.StructType:
			t = c.TypesInfo.TypeOf(n)
		default:
			continue
		}
		if !judged[t] && !isPointer(t) && structOf(t) != nil && looksLikeMachine(c.wrap(t)) {
			reader{c, n.Pos(), options{open: true}}.checkMachine(c.wrap(withOwnTypeParams(t)), partial)
		}
	}
}

// looksLikeMachine leaves out a struct with only generator tags, which may be a rule's argument.
func looksLikeMachine(t discover.Type) bool {
	hasRole := func(f discover.Field) bool {
		tag, _ := tags.Parse(f.Tag)
		return tag.Sut || tag.Model || tag.Rule != "" || tag.Invariant != ""
	}
	isRule := func(m *types.Func) bool {
		name, _ := naming.Parse(capitalized(m.Name()))
		return name.Role == naming.Rule
	}
	return slices.ContainsFunc(append(discover.Embedded(t), t), func(part discover.Type) bool {
		return part.Kind() == reflect.Struct && slices.ContainsFunc(part.Fields(), hasRole) || slices.ContainsFunc(methodsOf(unwrap(part)), isRule)
	})
}

// withOwnTypeParams makes the methods of a generic type comparable: as declared, each has its own parameters.
func withOwnTypeParams(t types.Type) types.Type {
	named, ok := t.(*types.Named)
	if !ok || named.TypeParams().Len() == 0 {
		return t
	}
	var args []types.Type
	for p := range named.TypeParams().TypeParams() {
		args = append(args, p)
	}
	instance, _ := types.Instantiate(nil, named, args, false) // only validation can fail
	return instance
}
