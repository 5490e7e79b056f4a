package compare

import (
	"reflect"
	"slices"
)

// correspond reports whether two different types may still hold equal values,
// because the model has a type of its own for a handle inside them.
func (c *comparison) correspond(got, want reflect.Type) bool {
	if got.Kind() != want.Kind() || !c.holdsHandle(got, nil) {
		return false
	}
	switch got.Kind() {
	case reflect.Array:
		return got.Len() == want.Len()
	case reflect.Struct:
		return slices.EqualFunc(slices.Collect(got.Fields()), slices.Collect(want.Fields()),
			func(a, b reflect.StructField) bool { return a.Name == b.Name })
	}
	return true
}

// holdsHandle reports whether t, met inside the outer types, mentions a handle type.
func (c *comparison) holdsHandle(t reflect.Type, outer []reflect.Type) bool {
	if c.handles == nil || slices.Contains(outer, t) {
		return false
	}
	if c.handles.Is(t) {
		return true
	}
	outer = append(outer, t)
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return c.holdsHandle(t.Elem(), outer)
	case reflect.Map:
		return c.holdsHandle(t.Key(), outer) || c.holdsHandle(t.Elem(), outer)
	case reflect.Struct:
		for i := range t.NumField() {
			if c.holdsHandle(t.Field(i).Type, outer) {
				return true
			}
		}
	}
	return false
}
