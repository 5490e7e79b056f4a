package vet

import (
	"go/token"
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
	part, path := ungenerable(t, new(slices.Concat(r.options.use, handles)))
	if part == nil {
		return nil
	}
	return path.Locate(qualifiedName(t), t.Name() != "", path.Refuse(qualifiedName(part)))
}

func qualifiedName(t discover.Type) string { return types.TypeString(unwrap(t), (*types.Package).Name) }

// ungenerable returns the first part of t that has no generator, and the way to it.
// It adds the types that it visits to covered, which ends recursion.
func ungenerable(t discover.Type, covered *[]discover.Type) (part discover.Type, path values.Path) {
	if slices.Contains(*covered, t) || isTime(t) || values.LeftZero(t.PkgPath()) && t.Kind() == reflect.Struct {
		return nil, nil
	}
	*covered = append(*covered, t)
	within := func(step string, t discover.Type) bool {
		part, path = ungenerable(t, covered)
		path = slices.Insert(path, 0, step)
		return part != nil
	}
	switch kind := t.Kind(); {
	case kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer, kind == reflect.Interface && len(methodsOf(unwrap(t))) > 0:
		return t, nil
	case kind == reflect.Pointer:
		return ungenerable(t.Elem(), covered)
	case kind == reflect.Map:
		_ = within("[key]", t.Parts()[0]) || within("[k]", t.Parts()[1])
	case kind == reflect.Slice, kind == reflect.Array:
		within("[i]", t.Elem())
	case kind == reflect.Struct:
		for _, f := range t.Fields() {
			if !token.IsExported(f.Name) && values.Opaque(t.PkgPath()) {
				return t, nil
			}
			if tag, err := tags.Parse(f.Tag); err == nil && !tag.Skip && f.Name != "_" && within("."+f.Name, f.Type) {
				break
			}
		}
	}
	return part, path
}

// isTime reports whether t is time.Time, or defined as it.
func isTime(t discover.Type) bool {
	s, ok := unwrap(t).Underlying().(*types.Struct)
	return ok && s.NumFields() > 0 && pathOf(s.Field(0)) == "time" && s.Field(0).Name() == "wall"
}

// checkLimits has package values judge a tag's limits, on a type of the same shape as t.
func checkLimits(t discover.Type, limits tags.Limits) error {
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
	types.Uintptr: uintptr(0), types.UnsafePointer: reflect.ValueOf(new(0)).UnsafePointer(),
}

// shapeOf returns a type that takes the same limits as t, or nil if there is none.
func shapeOf(t discover.Type, within []discover.Type) reflect.Type {
	switch u, isBasic := unwrap(t).Underlying().(*types.Basic); {
	case t.Kind() == reflect.Invalid || slices.Contains(within, t):
		return nil
	case isTime(t):
		return reflect.TypeFor[time.Time]()
	case is(unwrap(t), "time", "Duration"):
		return reflect.TypeFor[time.Duration]()
	case isBasic:
		return reflect.TypeOf(basics[u.Kind()])
	case !slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, t.Kind()):
		return reflect.TypeFor[struct{}]()
	}
	var parts []reflect.Type
	for _, part := range t.Parts() {
		parts = append(parts, shapeOf(part, append(within, t)))
	}
	switch {
	case slices.Contains(parts, nil):
		return nil
	case t.Kind() == reflect.Pointer:
		return reflect.PointerTo(parts[0])
	case t.Kind() == reflect.Slice:
		return reflect.SliceOf(parts[0])
	case t.Kind() == reflect.Array:
		return reflect.ArrayOf(t.Len(), parts[0])
	}
	return reflect.MapOf(parts[0], parts[1])
}
