package compare

import (
	"reflect"

	"github.com/hegel/hegel/internal/deep"
)

// Snapshot returns a frozen copy of an iterator's items.
func Snapshot(c *deep.Copier, v reflect.Value) (reflect.Value, error) {
	if v = c.Snapshot(v); v.IsNil() {
		return v, nil
	}
	err := Freezer{Copier: c, Shared: func(reflect.Type) bool { return false }}.Freeze(v)
	return Items(v), err
}
