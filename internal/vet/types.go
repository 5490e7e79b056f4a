package vet

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func pathOf(obj types.Object) string {
	if obj == nil || obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path()
}

// nameOf returns the package path and the name of a defined type.
func nameOf(t types.Type) (path, name string) {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return pathOf(named.Obj()), named.Obj().Name()
	}
	return "", ""
}

func is(t types.Type, path string, names ...string) bool {
	p, name := nameOf(t)
	return p == path && slices.Contains(names, name)
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func isError(t types.Type) bool { return is(t, "", "error") }

func deref(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// structOf returns the struct that t is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	s, _ := deref(t).Underlying().(*types.Struct)
	return s
}

// origin returns t without its type arguments.
func origin(t types.Type) types.Type {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Origin()
	}
	return types.Unalias(t)
}

func contains(list []types.Type, t types.Type) bool {
	return slices.ContainsFunc(list, func(other types.Type) bool { return types.Identical(other, t) })
}

func typeName(t types.Type) string {
	return types.TypeString(types.Unalias(t), func(*types.Package) string { return "" })
}

func qualifiedName(t types.Type) string {
	return types.TypeString(types.Unalias(t), (*types.Package).Name)
}

func typeList(list []types.Type) string {
	names := make([]string, len(list))
	for i, t := range list {
		names[i] = typeName(t)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// A method is a method or a function, as hegel calls it.
type method struct {
	name    string
	object  types.Object // nil for a function
	params  []types.Type // without those that hegel supplies
	results []types.Type
}

func newMethod(name string, object types.Object, signature *types.Signature) *method {
	m := &method{name: name, object: object}
	for p := range signature.Params().Variables() {
		t := p.Type()
		supplied := is(t, "testing", "TB") || is(t, "context", "Context") || isPointer(t) && is(deref(t), hegelPath+"/internal/tb", "T")
		if !supplied {
			m.params = append(m.params, t)
		}
	}
	for r := range signature.Results().Variables() {
		m.results = append(m.results, r.Type())
	}
	return m
}

func (m *method) returnsError() bool {
	return len(m.results) > 0 && isError(m.results[len(m.results)-1])
}

func (m *method) returnsErrorAtMost() bool {
	return len(m.results) == 0 || len(m.results) == 1 && m.returnsError()
}

func (m *method) returnsBool() bool {
	return len(m.results) == 1 && types.Identical(m.results[0].Underlying(), types.Typ[types.Bool])
}

// methodsOf returns the methods, exported or not, that can be called on a variable of type t.
func methodsOf(t types.Type) (methods []*method) {
	if !isPointer(t) && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for s := range types.NewMethodSet(t).Methods() {
		methods = append(methods, newMethod(s.Obj().Name(), s.Obj(), s.Type().(*types.Signature)))
	}
	return methods
}

// exported returns the exported method of that name, or nil.
func exported(methods []*method, name string) *method {
	if i := slices.IndexFunc(methods, func(m *method) bool { return m.name == name }); i >= 0 && token.IsExported(name) {
		return methods[i]
	}
	return nil
}

// embeddedIn returns the types that t embeds, at any depth, but for fields that skip turns down.
func embeddedIn(t types.Type, skip func(*types.Var) bool) []types.Type {
	all := []types.Type{deref(t)}
	for i := 0; i < len(all); i++ {
		for s, j := structOf(all[i]), 0; s != nil && j < s.NumFields(); j++ {
			if f := s.Field(j); f.Embedded() && !contains(all, deref(f.Type())) && (skip == nil || !skip(f)) {
				all = append(all, deref(f.Type()))
			}
		}
	}
	return all[1:]
}
