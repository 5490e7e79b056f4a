// Package compare decides whether a system's result agrees with its model's.
package compare

import (
	"bytes"
	"reflect"

	"github.com/hegel/hegel/internal/deep"
)

// Handles judges values that system and model each choose for themselves, like IDs.
type Handles interface {
	// Is reports whether the system's values of this type are handles.
	Is(reflect.Type) bool
	// Match reports whether the system's handle and the model's are partners.
	// It may record a new pair; when it refuses one it should record nothing.
	Match(got, want reflect.Value) bool
}

// Equal compares got, the system's value, deeply with want, the model's.
// Equal methods count, NaN equals NaN, nil differs from empty, errors match by
// errors.Is or by message, and funcs and channels by being nil or not. Handles,
// which may be nil, alone judges the values of its types.
func Equal(got, want reflect.Value, handles Handles) bool {
	c := comparison{handles: handles}
	return c.whole(got, want)
}

const (
	// Small values are compared without the cost of noting where we have been.
	untrackedReferences = 100
	// Deeper parts wait for the stack to unwind.
	maxDepth = 1000
)

type pair struct{ got, want reflect.Value }

// A visit is a pair of references that is taken to be equal when met again.
type visit struct {
	got, want uintptr
	len       int
	typ       reflect.Type
}

type comparison struct {
	handles    Handles
	blind      bool // all handles match, and none is recorded
	references int
	visited    map[visit]bool
	trail      []visit // visited, in order
	depth      int
	postponed  []pair
}

// whole compares two values to the end.
func (c *comparison) whole(got, want reflect.Value) bool {
	others := len(c.postponed)
	equal := c.equal(got, want)
	for equal && len(c.postponed) > others {
		last := len(c.postponed) - 1
		p := c.postponed[last]
		c.postponed = c.postponed[:last]
		equal = c.contents(p.got, p.want)
	}
	if !equal && c.postponed != nil {
		c.postponed = c.postponed[:others]
	}
	return equal
}

func (c *comparison) equal(got, want reflect.Value) bool {
	if !got.IsValid() || !want.IsValid() {
		return absent(got) && absent(want)
	}
	t := got.Type()
	if c.handles != nil && c.handles.Is(t) {
		if want.Kind() == reflect.Interface && t.Kind() != reflect.Interface && !want.IsNil() {
			want = want.Elem()
		}
		return c.blind || c.handles.Match(deep.Exposed(got), deep.Exposed(want))
	}
	if got.Kind() == reflect.Interface || want.Kind() == reflect.Interface {
		if !held(got).IsValid() || !held(want).IsValid() {
			return absent(got) && absent(want)
		}
		return c.equal(held(got), held(want))
	}
	if equal, decided := byMethods(got, want); decided {
		return equal
	}
	if t != want.Type() && !c.correspond(t, want.Type()) {
		return false
	}
	switch got.Kind() {
	case reflect.Bool:
		return got.Bool() == want.Bool()
	case reflect.String:
		return got.String() == want.String()
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return got.Int() == want.Int()
	case reflect.Float32, reflect.Float64:
		return sameFloat(got.Float(), want.Float())
	case reflect.Complex64, reflect.Complex128:
		a, b := got.Complex(), want.Complex()
		return sameFloat(real(a), real(b)) && sameFloat(imag(a), imag(b))
	case reflect.Func, reflect.Chan:
		return got.IsNil() == want.IsNil()
	case reflect.UnsafePointer:
		return got.Pointer() == want.Pointer()
	case reflect.Struct:
		for i := range got.NumField() {
			if !c.equal(got.Field(i), want.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Array:
		return c.contents(got, want)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return c.referents(got, want)
	}
	return got.Uint() == want.Uint()
}

// referents compares what two pointers, slices or maps refer to.
func (c *comparison) referents(got, want reflect.Value) bool {
	if got.IsNil() || want.IsNil() {
		return got.IsNil() == want.IsNil()
	}
	var length int
	if got.Kind() != reflect.Pointer {
		if length = got.Len(); length != want.Len() {
			return false
		}
	}
	if c.references++; c.references > untrackedReferences {
		v := visit{got.Pointer(), want.Pointer(), length, got.Type()}
		if c.visited[v] {
			return true
		}
		if c.visited == nil {
			c.visited = map[visit]bool{}
		}
		c.visited[v] = true
		c.trail = append(c.trail, v)
	}
	if c.depth >= maxDepth {
		c.postponed = append(c.postponed, pair{got, want})
		return true
	}
	c.depth++
	equal := c.contents(got, want)
	c.depth--
	return equal
}

func (c *comparison) contents(got, want reflect.Value) bool {
	switch got.Kind() {
	case reflect.Pointer:
		return c.equal(got.Elem(), want.Elem())
	case reflect.Map:
		return c.entries(got, want)
	}
	if t := reflect.TypeFor[[]byte](); got.Type() == t && want.Type() == t {
		return bytes.Equal(got.Bytes(), want.Bytes())
	}
	for i := range got.Len() {
		if !c.equal(got.Index(i), want.Index(i)) {
			return false
		}
	}
	return true
}

func sameFloat(a, b float64) bool { return a == b || a != a && b != b }

// absent reports whether v is a nil interface, or a nil pointer that is not in one.
func absent(v reflect.Value) bool {
	return !v.IsValid() || (v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer) && v.IsNil()
}

func held(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}
