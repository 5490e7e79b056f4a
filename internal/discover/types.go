package discover

import (
	"go/token"
	"reflect"
	"slices"
	"strings"
)

// Module is the import path of package hegel.
const Module = "github.com/hegel/hegel"

// A Type is a Go type, as reflection or a type checker knows it. Identical types are ==.
type Type interface {
	Kind() reflect.Kind // Invalid for a type parameter, which may turn out to be anything
	PkgPath() string
	Name() string
	String() string // without packages
	Len() int       // of an array
	Elem() Type     // of a pointer, slice or array

	// Parts returns the types of the values that it points to, holds or, as an iterator, yields.
	Parts() []Type
	Fields() []Field             // of a struct
	Signature() (in, out []Type) // of a function
	// Methods returns the exported methods that can be called on a variable of the type, by name.
	Methods() []*Method

	IsError() bool // its values are errors, or else nil
	AssignableTo(Type) bool
	Slice() Type // the type of slices of it
}

// A Field is a field of a struct.
type Field struct {
	Name     string
	Type     Type
	Tag      reflect.StructTag
	Embedded bool
	Pos      token.Pos // if its source is in sight
	Offset   uintptr   // if it comes from reflection
}

// A Method is a method or a function, as hegel calls it.
type Method struct {
	Name    string
	Params  []Type // without a T or a context
	Results []Type
	Pos     token.Pos // if its source is in sight
	OnSut   bool      // it is a rule, and the system's own

	Reflected reflect.Method // if it comes from reflection

	wrongT string // a parameter that is meant to be the case's T, and cannot be
}

// NewMethod describes a method, given its parameters without the receiver. It keeps both slices.
func NewMethod(name string, in, out []Type) *Method {
	m := &Method{Name: name, Params: in[:0], Results: out}
	for _, t := range in {
		switch target := pointee(t); {
		case is(t, "testing", "TB") || is(t, "context", "Context"):
		case is(t, Module+"/internal/tb", "T"):
			m.wrongT = "a hegel.T by value"
		case is(target, Module+"/internal/tb", "T"):
		case is(target, "testing", "T", "B", "F"):
			m.wrongT = "a " + strings.Replace(t.String(), target.Name(), "testing."+target.Name(), 1)
		default:
			m.Params = append(m.Params, t)
		}
	}
	return m
}

func (m *Method) returnsError() bool {
	return len(m.Results) > 0 && m.Results[len(m.Results)-1].IsError()
}

func find(methods []*Method, name string) *Method {
	if i := slices.IndexFunc(methods, func(m *Method) bool { return m.Name == name }); i >= 0 {
		return methods[i]
	}
	return nil
}

func is(t Type, path string, names ...string) bool {
	return t.PkgPath() == path && slices.Contains(names, t.Name())
}

func isUnknown(t Type) bool { return t.Kind() == reflect.Invalid }

func deref(t Type) Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// pointee is deref, but leaves a named pointer type as it is.
func pointee(t Type) Type {
	if t.Name() != "" {
		return t
	}
	return deref(t)
}

func list(types []Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// Embedded returns the types that t embeds at any depth, but for those in skip and what only they embed.
func Embedded(t Type, skip ...Type) []Type {
	all := []Type{deref(t)}
	for i := 0; i < len(all); i++ {
		if all[i].Kind() != reflect.Struct {
			continue
		}
		for _, f := range all[i].Fields() {
			if f.Embedded && !slices.Contains(skip, f.Type) && !slices.Contains(all, deref(f.Type)) {
				all = append(all, deref(f.Type))
			}
		}
	}
	return all[1:]
}
