package vet

import (
	"go/token"
	"go/types"
	"reflect"

	"github.com/hegel/hegel/internal/discover"
)

// A checked is a types.Type as a [discover.Type].
type checked struct {
	types.Type
	c *checker
}

// wrap returns the same value for identical types, and nil for that of nil.
func (c *checker) wrap(t types.Type) discover.Type {
	if t == types.Typ[types.UntypedNil] {
		return nil
	}
	if c.wrapped.At(t) == nil {
		c.wrapped.Set(t, checked{types.Unalias(t), c})
	}
	return c.wrapped.At(t).(checked)
}

func unwrap(t discover.Type) types.Type { return t.(checked).Type }

func (c *checker) wrapAll(tuple *types.Tuple) (all []discover.Type) {
	for v := range tuple.Variables() {
		all = append(all, c.wrap(v.Type()))
	}
	return all
}

// posOf gives no position for what another package declares, which is not the place to report.
func (c *checker) posOf(obj types.Object) token.Pos {
	if obj.Pkg() != c.Pkg {
		return token.NoPos
	}
	return obj.Pos()
}

func (t checked) PkgPath() string      { path, _ := nameOf(t.Type); return path }
func (t checked) Name() string         { _, name := nameOf(t.Type); return name }
func (t checked) String() string       { return typeName(t.Type) }
func (t checked) Len() int             { return int(t.Underlying().(*types.Array).Len()) }
func (t checked) Slice() discover.Type { return t.c.wrap(types.NewSlice(t.Type)) }

func (t checked) AssignableTo(u discover.Type) bool { return types.AssignableTo(t.Type, unwrap(u)) }

func (t checked) Elem() discover.Type { return t.Parts()[0] }

var kinds = map[reflect.Type]reflect.Kind{
	reflect.TypeFor[*types.Array](): reflect.Array, reflect.TypeFor[*types.Slice](): reflect.Slice,
	reflect.TypeFor[*types.Map](): reflect.Map, reflect.TypeFor[*types.Struct](): reflect.Struct,
	reflect.TypeFor[*types.Pointer](): reflect.Pointer, reflect.TypeFor[*types.Interface](): reflect.Interface,
	reflect.TypeFor[*types.Chan](): reflect.Chan, reflect.TypeFor[*types.Signature](): reflect.Func,
}

func (t checked) Kind() reflect.Kind {
	if _, ok := t.Type.(*types.TypeParam); ok {
		return reflect.Invalid
	}
	if b, ok := t.Underlying().(*types.Basic); ok {
		return reflect.ValueOf(basics[b.Kind()]).Kind()
	}
	return kinds[reflect.TypeOf(t.Underlying())]
}

func (t checked) IsError() bool {
	switch t.Kind() {
	case reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map:
		return types.AssignableTo(t.Type, types.Universe.Lookup("error").Type())
	}
	return false
}

func (t checked) Parts() (parts []discover.Type) {
	switch u := t.Underlying().(type) {
	case *types.Chan:
	case *types.Map:
		return []discover.Type{t.c.wrap(u.Key()), t.c.wrap(u.Elem())}
	case interface{ Elem() types.Type }:
		return []discover.Type{t.c.wrap(u.Elem())}
	case *types.Struct:
		for f := range u.Fields() {
			parts = append(parts, t.c.wrap(f.Type()))
		}
	case *types.Signature:
		if in, out := t.Signature(); len(in) == 1 && len(out) == 0 && in[0].Kind() == reflect.Func {
			parts, _ = in[0].Signature()
		}
	}
	return parts
}

func (t checked) Signature() (in, out []discover.Type) {
	s := t.Underlying().(*types.Signature)
	return t.c.wrapAll(s.Params()), t.c.wrapAll(s.Results())
}

func (t checked) Fields() (fields []discover.Field) {
	s := structOf(t.Type)
	for i := range s.NumFields() {
		f := s.Field(i)
		fields = append(fields, discover.Field{
			Name: f.Name(), Type: t.c.wrap(f.Type()), Tag: reflect.StructTag(s.Tag(i)), Embedded: f.Embedded(), Pos: t.c.posOf(f),
		})
	}
	return fields
}

func (t checked) Methods() (methods []*discover.Method) {
	for _, fn := range methodsOf(t.Type) {
		if fn.Exported() {
			m := discover.NewMethod(fn.Name(), t.c.wrapAll(fn.Signature().Params()), t.c.wrapAll(fn.Signature().Results()))
			m.Pos = t.c.posOf(fn)
			methods = append(methods, m)
		}
	}
	return methods
}
