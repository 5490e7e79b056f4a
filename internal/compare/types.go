package compare

import (
	"errors"
	"reflect"
	"slices"
	"sync"
)

// facts is what a type says about the equality of its values.
type facts struct {
	parts   []reflect.Type // itself, and all that it mentions
	plain   bool           // reflect.DeepEqual is right for it, handles aside
	lazy    bool           // it may hold an iterator
	isError bool
	equal   func(a, b reflect.Value) bool // its Equal method, if it has one
}

// known maps a reflect.Type to its *facts. Hits only read, so they order no goroutines.
var known sync.Map

func factsOf(t reflect.Type) *facts {
	if f, ok := known.Load(t); ok {
		return f.(*facts)
	}
	f := &facts{parts: []reflect.Type{t}, plain: true, isError: isError(t), equal: equalMethod(t)}
	for i := 0; i < len(f.parts); i++ {
		part := f.parts[i]
		f.plain = f.plain && isPlain(part)
		f.lazy = f.lazy || isIterator(part) || part.Kind() == reflect.Interface && !isError(part)
		for _, inner := range Parts(part) {
			if !slices.Contains(f.parts, inner) {
				f.parts = append(f.parts, inner)
			}
		}
	}
	known.Store(t, f)
	return f
}

// Parts returns the types of which t is made: its fields, key, elements or items.
func Parts(t reflect.Type) (parts []reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return []reflect.Type{t.Elem()}
	case reflect.Map:
		return []reflect.Type{t.Key(), t.Elem()}
	case reflect.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type)
		}
	case reflect.Func:
		if isIterator(t) {
			return slices.Collect(t.In(0).Ins())
		}
	}
	return parts
}

func (f *facts) holds(handles Handles) bool {
	return handles != nil && slices.ContainsFunc(f.parts, handles.Is)
}

func isError(t reflect.Type) bool { return t.Implements(reflect.TypeFor[error]()) }

// isPlain looks at t alone, not at its parts.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128, reflect.Interface, reflect.Func, reflect.Chan:
		return false
	case reflect.Map:
		if holdsPointer(t.Key()) {
			return false
		}
	}
	return !isError(t) && equalMethod(t) == nil
}

func holdsPointer(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() != reflect.Func && slices.ContainsFunc(Parts(t), holdsPointer)
}

// equalMethod finds the Equal of t or *t. cmp would miss the latter, and call either on nil.
func equalMethod(t reflect.Type) func(a, b reflect.Value) bool {
	pointer := reflect.PointerTo(t)
	for _, receiver := range []reflect.Type{t, pointer} {
		method, ok := receiver.MethodByName("Equal")
		f := method.Type
		if !ok || !method.Func.IsValid() || f.NumIn() != 2 || f.IsVariadic() || f.NumOut() != 1 || f.Out(0).Kind() != reflect.Bool {
			continue
		}
		if t.Kind() == reflect.Pointer && equalMethod(t.Elem()) != nil {
			return func(a, b reflect.Value) bool { return factsOf(t.Elem()).equal(a.Elem(), b.Elem()) }
		}
		// An Equal that takes an interface expects its receiver's type in it.
		byAddress := pointer.AssignableTo(f.In(1)) && (receiver == pointer || !t.AssignableTo(f.In(1)))
		if byAddress || t.AssignableTo(f.In(1)) {
			return func(a, b reflect.Value) bool {
				return method.Func.Call([]reflect.Value{addressIf(receiver == pointer, a), addressIf(byAddress, b)})[0].Bool()
			}
		}
	}
	return nil
}

func addressIf(wanted bool, v reflect.Value) reflect.Value {
	if !wanted {
		return v
	}
	return settable(v).Addr()
}

// settable returns v, or else a shallow copy of it.
func settable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// byMethods lets errors and types with an Equal method decide. If a method panics, as on a zero
// value that it does not expect, the values must be the same throughout.
func (f *facts) byMethods(got, want reflect.Value) (equal, decided bool) {
	if !f.isError && f.equal == nil || absent(got) || absent(want) {
		return false, false
	}
	defer func() {
		if recover() != nil {
			equal, decided = plainlyEqual(got, want), true
		}
	}()
	if f.isError {
		a, _ := reflect.TypeAssert[error](got)
		if b, ok := reflect.TypeAssert[error](want); ok && (errors.Is(a, b) || errors.Is(b, a) || a.Error() == b.Error()) {
			return true, true
		}
	}
	if f.equal == nil || got.Type() != want.Type() {
		return false, f.isError
	}
	return f.equal(got, want), true
}
