package discover

import (
	"go/token"
	"reflect"
)

// Argument reads what an entry point is given as a machine: a value of type t, or nil.
// It returns the machine's struct type, if there is one, and the function that makes it, if any.
func Argument(t Type) (machine Type, factory *Method, p Problems) {
	switch {
	case t == nil:
		p.add(token.NoPos, "it is nil; pass a pointer to a struct, such as &Machine{}, or a function that returns one")
	case pointsToStruct(t):
		return deref(t), nil, nil
	case isUnknown(deref(t)):
	case t.Kind() == reflect.Func:
		return readFactory(t)
	case t.Kind() == reflect.Struct:
		p.add(token.NoPos, "it is a struct; pass a pointer, as in &%s{}", t)
	default:
		p.add(token.NoPos, "it is of type %s; pass a pointer to a struct, or a function that returns one", t)
	}
	return nil, nil, p
}

func pointsToStruct(t Type) bool {
	return t.Kind() == reflect.Pointer && deref(t).Kind() == reflect.Struct
}

func readFactory(t Type) (machine Type, factory *Method, p Problems) {
	in, out := t.Signature()
	switch fn, n := NewMethod("New", in, out), len(out); {
	case n > 0 && isUnknown(deref(out[0])):
	case n == 0 || n > 2 || n == 2 && !fn.returnsError() || !pointsToStruct(out[0]):
		p.add(token.NoPos, "its function returns %s; it must return a pointer to a struct, and may return an error after that", list(out))
	default:
		p.requireRightT(fn)
		return deref(out[0]), fn, p
	}
	return nil, nil, p
}

// Property reads what an entry point is given as a property: a value of type t, or nil.
func Property(t Type) (property *Method, p Problems) {
	if t == nil || t.Kind() != reflect.Func {
		p.add(token.NoPos, "it must be a function, such as func(xs []int) error")
		return nil, p
	}
	in, out := t.Signature()
	property = NewMethod("property", in, out)
	p.requireRightT(property)
	p.requireVerdict(property)
	return property, p
}
