package compare

import (
	"errors"
	"reflect"
	"sync"

	"github.com/hegel/hegel/internal/deep"
)

// methods is what a type says about its own equality.
type methods struct {
	isError bool
	equal   reflect.Value // the Equal method as a func, if there is one
	// Whether equal takes the address of its receiver, and of its argument.
	receiverByAddress, argumentByAddress bool
}

// methodCache maps a reflect.Type to its *methods. Hits only read, so they
// order no goroutines.
var methodCache sync.Map

// methodsOf returns nil if t has no say.
func methodsOf(t reflect.Type) *methods {
	if k := t.Kind(); k != reflect.Struct && k != reflect.Pointer && t.PkgPath() == "" {
		return nil
	}
	cached, ok := methodCache.Load(t)
	if !ok {
		cached, _ = methodCache.LoadOrStore(t, findMethods(t))
	}
	return cached.(*methods)
}

func findMethods(t reflect.Type) *methods {
	m := &methods{isError: t.Implements(reflect.TypeFor[error]())}
	pointer := reflect.PointerTo(t)
	for _, receiver := range []reflect.Type{t, pointer} {
		method, ok := receiver.MethodByName("Equal")
		if !ok {
			continue
		}
		f := method.Type
		if f.NumIn() != 2 || f.IsVariadic() || f.NumOut() != 1 || f.Out(0).Kind() != reflect.Bool {
			continue
		}
		// An Equal that takes an interface expects its receiver's type in it.
		byAddress := pointer.AssignableTo(f.In(1)) && (receiver == pointer || !t.AssignableTo(f.In(1)))
		// The Equal of a *T that is really T's is found on reaching the T.
		if t.Kind() == reflect.Pointer && hasEqual(t.Elem()) {
			break
		}
		if byAddress || t.AssignableTo(f.In(1)) {
			m.equal, m.receiverByAddress, m.argumentByAddress = method.Func, receiver == pointer, byAddress
			return m
		}
	}
	if !m.isError {
		return nil
	}
	return m
}

func hasEqual(t reflect.Type) bool {
	_, ok := t.MethodByName("Equal")
	return ok
}

// byMethods lets errors and types with an Equal method decide. A method that
// panics, as on a zero value that it does not expect, decides nothing.
func byMethods(got, want reflect.Value) (equal, decided bool) {
	m := methodsOf(got.Type())
	if m == nil || absent(got) || absent(want) {
		return false, false
	}
	defer func() { _ = recover() }()
	got, want = deep.Exposed(got), deep.Exposed(want)
	if m.isError {
		a, _ := reflect.TypeAssert[error](got)
		if b, ok := reflect.TypeAssert[error](want); ok && (errors.Is(a, b) || errors.Is(b, a) || a.Error() == b.Error()) {
			return true, true
		}
	}
	if !m.equal.IsValid() || got.Type() != want.Type() {
		return false, m.isError
	}
	if m.receiverByAddress {
		got = addressOf(got)
	}
	if m.argumentByAddress {
		want = addressOf(want)
	}
	return m.equal.Call([]reflect.Value{got, want})[0].Bool(), true
}

func addressOf(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v.Addr()
	}
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p
}
