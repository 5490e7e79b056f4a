package hegel

import (
	"iter"
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/discover"
	"github.com/hegel/hegel/internal/registry"
)

// reflected is a reflect.Type as a [discover.Type].
type reflected struct{ reflect.Type }

func unwrap(t discover.Type) reflect.Type { return t.(reflected).Type }

func wrapAll(types iter.Seq[reflect.Type]) (all []discover.Type) {
	for t := range types {
		all = append(all, reflected{t})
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
func (t reflected) Slice() discover.Type              { return reflected{reflect.SliceOf(t.Type)} }

func (t reflected) Parts() []discover.Type { return wrapAll(slices.Values(compare.Parts(t.Type))) }

func (t reflected) Signature() (in, out []discover.Type) { return wrapAll(t.Ins()), wrapAll(t.Outs()) }

func (t reflected) Fields() []discover.Field {
	fields := make([]discover.Field, t.NumField())
	for i := range fields {
		f := t.Field(i)
		fields[i] = discover.Field{Name: f.Name, Type: reflected{f.Type}, Tag: f.Tag, Embedded: f.Anonymous, Offset: f.Offset}
	}
	return fields
}

func (t reflected) Methods() (methods []*discover.Method) {
	for m := range registry.MethodSet(t.Type).Methods() {
		if !m.IsExported() {
			continue
		}
		in, out := reflected{m.Type}.Signature()
		if t.Kind() != reflect.Interface {
			in = in[1:] // the receiver
		}
		method := discover.NewMethod(m.Name, in, out)
		method.Index = m.Index
		methods = append(methods, method)
	}
	return methods
}
