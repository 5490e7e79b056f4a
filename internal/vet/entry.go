package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/naming"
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
func (c *checker) checkEntryPoint(call *ast.CallExpr) types.Type {
	_, fn := c.hegelFunc(call)
	if fn == nil {
		return nil
	}
	entry, ok := entryPoints[fn.Name()]
	if !ok || len(call.Args) <= entry.argument {
		return nil
	}
	arg := call.Args[entry.argument]
	r := c.newReader(arg.Pos(), c.readOptions(call.Args[min(fn.Signature().Params().Len()-1, len(call.Args)):]))
	t := c.TypesInfo.TypeOf(arg)
	if _, spread := t.(*types.Tuple); spread || types.IsInterface(t) {
		return nil
	}
	c.checkOuterTIn(arg)
	if entry.property || entry.either && isProperty(t) {
		r.checkProperty(t)
		return nil
	}
	machine := r.machineOf(t)
	if machine != nil {
		r.read(machine)
		if entry.concurrent && r.options.severalWorkers() {
			r.refuseGuards()
		}
	}
	return machine
}

// isProperty tells a property from a function that returns a machine.
func isProperty(t types.Type) bool {
	fn, ok := t.Underlying().(*types.Signature)
	return ok && (fn.Results().Len() == 0 || !isPointer(fn.Results().At(0).Type()) && !isTypeParam(fn.Results().At(0).Type()))
}

func (r *reader) checkProperty(t types.Type) {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok {
		r.add(nil, "it must be a function, such as func(xs []int) error")
		return
	}
	property := newMethod("property", nil, signature)
	r.requireVerdict(property)
	r.requireGenerable(property, nil)
}

// machineOf returns the struct type that an argument of type t provides, or nil.
func (r *reader) machineOf(t types.Type) types.Type {
	isMachine := func(t types.Type) bool { return isPointer(t) && structOf(t) != nil }
	switch signature, isFunc := t.Underlying().(*types.Signature); {
	case isMachine(t):
		return deref(t)
	case isTypeParam(deref(t)):
	case t == types.Typ[types.UntypedNil]:
		r.add(nil, "it is nil; pass a pointer to a struct, such as &Machine{}, or a function that returns one")
	case isFunc:
		fn := newMethod("New", nil, signature)
		n := len(fn.results)
		if n > 0 && isTypeParam(deref(fn.results[0])) {
			return nil
		}
		if n == 0 || n > 2 || n == 2 && !fn.returnsError() || !isMachine(fn.results[0]) {
			r.add(nil, "its function returns %s; it must return a pointer to a struct, and may return an error after that", typeList(fn.results))
			return nil
		}
		r.requireGenerable(fn, nil)
		return deref(fn.results[0])
	case structOf(t) != nil:
		r.add(nil, "it is a struct; pass a pointer, as in &%s{}", typeName(t))
	default:
		r.add(nil, "it is of type %s; pass a pointer to a struct, or a function that returns one", typeName(t))
	}
	return nil
}

// checkOtherMachines reads the types that look like machines, though no entry point is seen to take them.
func (c *checker) checkOtherMachines(passed []types.Type) {
	judged := map[types.Type]bool{}
	for _, t := range passed {
		judged[origin(t)], judged[origin(t).Underlying()] = true, true
	}
	for n := range c.nodes() {
		if s, ok := n.(*ast.StructType); ok {
			for _, part := range embeddedIn(c.TypesInfo.TypeOf(s), nil) {
				// A type that embeds itself is still whole.
				judged[origin(part)] = judged[origin(part)] || origin(part).Underlying() != c.TypesInfo.TypeOf(s)
			}
		}
	}
	for n := range c.nodes() {
		var t types.Type
		r := c.newReader(n.Pos(), options{open: true})
		switch n := n.(type) {
		case *ast.TypeSpec:
			if t = c.TypesInfo.TypeOf(n.Name); n.Assign.IsValid() {
				continue
			}
			judged[t.Underlying()] = true
			r.partial = n.Name.IsExported() && !strings.HasSuffix(c.Fset.File(n.Pos()).Name(), "_test.go")
		case *ast.StructType:
			t = c.TypesInfo.TypeOf(n)
		default:
			continue
		}
		if !judged[t] && !isPointer(t) && structOf(t) != nil && looksLikeMachine(t) {
			r.read(withOwnTypeParams(t))
		}
	}
}

// looksLikeMachine leaves out a struct with only generator tags, which may be a rule's argument.
func looksLikeMachine(t types.Type) bool {
	return slices.ContainsFunc(append(embeddedIn(t, nil), t), func(part types.Type) bool {
		for s, i := structOf(part), 0; s != nil && i < s.NumFields(); i++ {
			if tag, _ := tagOf(s, i); tag.Sut || tag.Model || tag.Rule != "" || tag.Invariant != "" {
				return true
			}
		}
		return slices.ContainsFunc(methodsOf(part), func(m *method) bool {
			name, _ := naming.Parse(capitalized(m.name))
			return name.Role == naming.Rule
		})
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
