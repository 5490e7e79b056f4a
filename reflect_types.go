package hegel

import (
	"reflect"

	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/discover"
	"github.com/hegel/hegel/internal/registry"
)

// reflected is a reflect.Type as a [discover.Type].
type reflected struct{ reflect.Type }

func unwrap(t discover.Type) reflect.Type { return t.(reflected).Type }

// wrapAll returns the types at(from) to at(to-1).
func wrapAll(from, to int, at func(int) reflect.Type) []discover.Type {
	all := make([]discover.Type, to-from)
	for i := range all {
		all[i] = reflected{at(from + i)}
	}
	return all
}

// typeOfValue returns nil for any kind of nil.
func typeOfValue(v reflect.Value) discover.Type {
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil() {
		return nil
	}
	return reflected{v.Type()}
}

func (t reflected) String() string                    { return registry.TypeName(t.Type) }
func (t reflected) IsError() bool                     { return registry.IsError(t.Type) }
func (t reflected) AssignableTo(u discover.Type) bool { return t.Type.AssignableTo(unwrap(u)) }
func (t reflected) Elem() discover.Type               { return reflected{t.Type.Elem()} }
func (t reflected) Slice() discover.Type              { return reflected{reflect.SliceOf(t.Type)} }

func (t reflected) Parts() []discover.Type {
	parts := compare.Parts(t.Type)
	return wrapAll(0, len(parts), func(i int) reflect.Type { return parts[i] })
}

func (t reflected) Signature() (in, out []discover.Type) {
	return wrapAll(0, t.NumIn(), t.In), wrapAll(0, t.NumOut(), t.Out)
}

func (t reflected) Fields() []discover.Field {
	fields := make([]discover.Field, t.NumField())
	for i := range fields {
		f := t.Field(i)
		fields[i] = discover.Field{Name: f.Name, Type: reflected{f.Type}, Tag: f.Tag, Embedded: f.Anonymous, Offset: f.Offset}
	}
	return fields
}

func (t reflected) Methods() []*discover.Method {
	set, receivers := registry.MethodSet(t.Type), 1
	if t.Kind() == reflect.Interface {
		receivers = 0
	}
	methods := make([]*discover.Method, 0, set.NumMethod())
	for m := range set.Methods() {
		if m.IsExported() {
			method := discover.NewMethod(m.Name, wrapAll(receivers, m.Type.NumIn(), m.Type.In), wrapAll(0, m.Type.NumOut(), m.Type.Out))
			method.Reflected = m
			methods = append(methods, method)
		}
	}
	return methods
}
