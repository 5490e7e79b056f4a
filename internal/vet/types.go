package vet

import (
	"go/types"
	"slices"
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

func typeName(t types.Type) string {
	return types.TypeString(types.Unalias(t), func(*types.Package) string { return "" })
}

// methodsOf returns the methods, exported or not, that can be called on a variable of type t.
func methodsOf(t types.Type) (methods []*types.Func) {
	if !isPointer(t) && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for s := range types.NewMethodSet(t).Methods() {
		methods = append(methods, s.Obj().(*types.Func))
	}
	return methods
}
