// Package compare decides whether a system's result agrees with its model's.
//
// Plain values take a fast path. All others go to go-cmp, which is overruled only where it would be
// wrong or cannot go: see [comparison.decide].
package compare

import (
	"reflect"

	"github.com/google/go-cmp/cmp"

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
// Equal methods count, NaN equals NaN, nil differs from empty, errors match by errors.Is or by
// message, iterators by their items, and other funcs and channels by being nil or not. Handles,
// which may be nil, alone judges the values of its types. The iterators in got must be frozen.
func Equal(got, want reflect.Value, handles Handles) bool {
	if isBasic(got) && isBasic(want) && got.Equal(want) {
		return true
	}
	c := comparison{handles: handles}
	return c.equal(got, want)
}

const (
	untrackedReferences = 100  // small values are spared the cost of noting where we have been
	maxDepth            = 1000 // deeper parts wait for cmp's stack to unwind
)

type pair struct{ got, want reflect.Value }

// A visit is a pair of references that is taken to be equal when met again. cmp would compare
// shared parts once for each path to them.
type visit struct {
	got, want uintptr
	len       int
	typ       reflect.Type
}

type comparison struct {
	handles    Handles
	blind      bool // all handles match, and none is recorded
	pending    []pair
	references int
	visited    map[visit]bool
	trail      []visit // visited, in order
}

// equal compares two values, and then the parts that were left pending on the way.
func (c *comparison) equal(got, want reflect.Value) bool {
	others := len(c.pending)
	for {
		got, want = deep.Exposed(got), deep.Exposed(want)
		equal, decided := c.decide(got, want)
		if !decided {
			equal = c.byCmp(got, want)
		}
		last := len(c.pending) - 1
		if !equal || last < others {
			c.pending = c.pending[:others]
			return equal
		}
		got, want, c.pending = c.pending[last].got, c.pending[last].want, c.pending[:last]
	}
}

var exportAll = cmp.Exporter(func(reflect.Type) bool { return true })

// byCmp has cmp ignore what decide has settled. A cmp.Comparer would not do: it must be pure and
// symmetric, and pairing handles is neither.
func (c *comparison) byCmp(got, want reflect.Value) bool {
	equal := true
	settled := func(path cmp.Path) (decided bool) {
		got, want := path.Last().Values()
		switch {
		case len(path) == 1 || !got.IsValid() || !want.IsValid():
			return false
		case !equal:
			return true
		case len(path) > maxDepth:
			return c.later(got, want)
		}
		same, decided := c.decide(got, want)
		equal = same || !decided
		return decided
	}
	return cmp.Equal(got.Interface(), want.Interface(), exportAll, cmp.FilterPath(settled, cmp.Ignore())) && equal
}

// later leaves a pair pending, and so has no objection to it for now.
func (c *comparison) later(got, want reflect.Value) bool {
	c.pending = append(c.pending, pair{got, want})
	return true
}

// decide settles the values that are not for cmp.
func (c *comparison) decide(got, want reflect.Value) (equal, decided bool) {
	if !got.IsValid() || !want.IsValid() {
		return absent(got) && absent(want), true
	}
	t, kind := got.Type(), got.Kind()
	if c.handles != nil && c.handles.Is(t) {
		if kind != reflect.Interface && !absent(want) {
			want = held(want)
		}
		return c.blind || c.handles.Match(got, want), true
	}
	if a, b := held(got), held(want); !a.IsValid() || !b.IsValid() {
		return absent(got) && absent(want), true
	} else if kind == reflect.Interface || want.Kind() == reflect.Interface {
		return c.later(a, b), true // errors and handles may differ in type
	}
	facts := factsOf(t)
	if equal, decided := facts.byMethods(got, want); decided {
		return equal, true
	}
	oneType, holdsHandle := t == want.Type(), facts.holds(c.handles)
	switch {
	case !oneType && (kind != want.Kind() || !holdsHandle && !t.AssignableTo(want.Type())):
		return false, true
	case oneType && facts.plain && !holdsHandle:
		return plainlyEqual(got, want), true
	}
	return c.byKind(got, want, oneType)
}

func plainlyEqual(got, want reflect.Value) bool {
	if k := got.Kind(); k <= reflect.Uintptr || k == reflect.String {
		return got.Equal(want)
	}
	return reflect.DeepEqual(got.Interface(), want.Interface())
}

// byKind goes on from decide. Unless the values are of one type, cmp cannot take them.
func (c *comparison) byKind(got, want reflect.Value, oneType bool) (equal, decided bool) {
	switch got.Kind() {
	case reflect.Float32, reflect.Float64:
		return sameFloat(got.Float(), want.Float()), true
	case reflect.Complex64, reflect.Complex128:
		a, b := got.Complex(), want.Complex()
		return sameFloat(real(a), real(b)) && sameFloat(imag(a), imag(b)), true
	case reflect.Func, reflect.Chan:
		if got.IsNil() || want.IsNil() || !isIterator(got.Type()) {
			return got.IsNil() == want.IsNil(), true
		}
		return c.sameItems(got, want), true
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if got.IsNil() || want.IsNil() {
			return got.IsNil() == want.IsNil(), true
		}
		if c.revisits(got, want) {
			return true, true
		}
	}
	switch kind := got.Kind(); {
	case kind == reflect.Slice || kind == reflect.Array:
		// cmp aligns elements by trial, which would pair the wrong handles, and doubles its work at each level.
		for i := min(got.Len(), want.Len()) - 1; i >= 0; i-- {
			c.later(got.Index(i), want.Index(i))
		}
		return got.Len() == want.Len(), true
	case kind == reflect.Map && (!oneType || !c.canLookUp(got.Type().Key())):
		return got.Len() == want.Len() && c.pairEntries(got, want), true
	case oneType:
		return false, false
	case kind == reflect.Pointer:
		return c.later(got.Elem(), want.Elem()), true
	}
	for i := range min(got.NumField(), want.NumField()) {
		c.later(got.Field(i), want.Field(i))
	}
	return got.NumField() == want.NumField(), true
}

// revisits reports whether two references have been met together before, and notes that they have.
func (c *comparison) revisits(got, want reflect.Value) bool {
	if c.references++; c.references <= untrackedReferences {
		return false
	}
	v := visit{got: got.Pointer(), want: want.Pointer(), typ: got.Type()}
	if got.Kind() == reflect.Slice {
		if v.len = got.Len(); v.len != want.Len() {
			return false
		}
	}
	if c.visited[v] {
		return true
	}
	if c.visited == nil {
		c.visited = map[visit]bool{}
	}
	c.visited[v], c.trail = true, append(c.trail, v)
	return false
}

// forget withdraws the visits made since the trail had length mark.
func (c *comparison) forget(mark int) {
	for _, v := range c.trail[mark:] {
		delete(c.visited, v)
	}
	c.trail = c.trail[:mark]
}

// isBasic reports whether v is a predeclared bool, number or string, which has no methods and is no handle.
func isBasic(v reflect.Value) bool {
	k := v.Kind()
	return (k >= reflect.Bool && k <= reflect.Complex128 || k == reflect.String) && v.Type().PkgPath() == ""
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
