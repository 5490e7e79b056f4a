package vet

import (
	"go/types"
	"reflect"
	"slices"
	"time"

	"github.com/hegel/hegel/internal/discover"
	"github.com/hegel/hegel/internal/tags"
	"github.com/hegel/hegel/internal/values"
)

// generable says why values of type t cannot be generated, if they cannot.
func (r reader) generable(t discover.Type, handles []discover.Type) error {
	if r.options.open {
		return nil
	}
	covered := slices.Clone(r.options.use)
	for _, h := range handles {
		covered = append(covered, unwrap(h))
	}
	part, path := ungenerable(unwrap(t), &covered)
	if part == nil {
		return nil
	}
	return path.Locate(qualifiedName(unwrap(t)), t.Name() != "", path.Refuse(qualifiedName(part)))
}

// ungenerable returns the first part of t that has no generator, and the way to it.
// It adds the types that it visits to covered, which ends recursion.
func ungenerable(t types.Type, covered *[]types.Type) (part types.Type, path values.Path) {
	if contains(*covered, t) || isTypeParam(t) || isTime(t) {
		return nil, nil
	}
	*covered = append(*covered, t)
	within := func(step string, t types.Type) bool {
		part, path = ungenerable(t, covered)
		path = slices.Insert(path, 0, step)
		return part != nil
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if u.Kind() == types.UnsafePointer {
			return t, nil
		}
	case *types.Interface:
		if u.NumMethods() > 0 {
			return t, nil
		}
	case *types.Signature, *types.Chan:
		return t, nil
	case *types.Pointer:
		return ungenerable(u.Elem(), covered)
	case *types.Map:
		_ = within("[key]", u.Key()) || within("[k]", u.Elem())
	case interface{ Elem() types.Type }: // a slice or an array
		within("[i]", u.Elem())
	case *types.Struct:
		from, _ := nameOf(t)
		for i := 0; i < u.NumFields() && !values.LeftZero(from); i++ {
			f := u.Field(i)
			if !f.Exported() && values.Opaque(from) {
				return t, nil
			}
			if tag, err := tags.Parse(reflect.StructTag(u.Tag(i))); err == nil && !tag.Skip && f.Name() != "_" && within("."+f.Name(), f.Type()) {
				break
			}
		}
	}
	return part, path
}

// isTime reports whether t is time.Time, or defined as it.
func isTime(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.NumFields() > 0 && pathOf(s.Field(0)) == "time" && s.Field(0).Name() == "wall"
}

// checkLimits has package values judge a tag's limits, on a type of the same shape as t.
func checkLimits(t types.Type, limits tags.Limits) error {
	if limits.IsZero() {
		return nil
	}
	shape := shapeOf(t, nil)
	if shape == nil {
		return nil
	}
	_, err := values.NewScope(nil).For(shape, limits)
	return err
}

var basics = map[types.BasicKind]any{
	types.Bool: false, types.String: "", types.Float32: float32(0), types.Float64: 0.0,
	types.Complex64: complex64(0), types.Complex128: 0i,
	types.Int: 0, types.Int8: int8(0), types.Int16: int16(0), types.Int32: int32(0), types.Int64: int64(0),
	types.Uint: uint(0), types.Uint8: uint8(0), types.Uint16: uint16(0), types.Uint32: uint32(0), types.Uint64: uint64(0),
	types.Uintptr: uintptr(0),
}

// shapeOf returns a type that takes the same limits as t, or nil if there is none.
func shapeOf(t types.Type, within []types.Type) reflect.Type {
	switch {
	case isTypeParam(t) || contains(within, t):
		return nil
	case isTime(t):
		return reflect.TypeFor[time.Time]()
	case is(t, "time", "Duration"):
		return reflect.TypeFor[time.Duration]()
	}
	within = append(within, t)
	around := func(elem types.Type, wrap func(reflect.Type) reflect.Type) reflect.Type {
		if shape := shapeOf(elem, within); shape != nil {
			return wrap(shape)
		}
		return nil
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return reflect.TypeOf(basics[u.Kind()])
	case *types.Pointer:
		return around(u.Elem(), reflect.PointerTo)
	case *types.Slice:
		return around(u.Elem(), reflect.SliceOf)
	case *types.Array:
		return around(u.Elem(), func(elem reflect.Type) reflect.Type { return reflect.ArrayOf(int(u.Len()), elem) })
	case *types.Map:
		return around(u.Key(), func(key reflect.Type) reflect.Type {
			return around(u.Elem(), func(elem reflect.Type) reflect.Type { return reflect.MapOf(key, elem) })
		})
	}
	return reflect.TypeFor[struct{}]()
}
