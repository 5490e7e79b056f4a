package report

import (
	"fmt"
	"reflect"
	"sync"
	"time"
)

// patience is how long a String method may take. One that locks what a failed rule left locked
// never returns.
const patience = time.Second

// hungTypes holds the types whose method has hung. A failure is printed many times as it shrinks.
var hungTypes sync.Map

// methods calls users' String and Error methods, and gives up on them all once one has hung.
type methods struct{ hung bool }

// call returns what v says of itself. ok is false if it has no method, or that panics or hangs.
func (m *methods) call(v reflect.Value) (text string, isError, ok bool) {
	if m.hung || !v.CanInterface() || v.Kind() == reflect.Pointer && v.IsNil() {
		return "", false, false
	}
	if v.Kind() != reflect.Pointer && v.CanAddr() {
		v = v.Addr()
	}
	if v.Type().NumMethod() == 0 {
		return "", false, false
	}
	if _, hung := hungTypes.Load(v.Type()); hung {
		return "", false, false
	}
	var method func() string
	switch x := v.Interface().(type) {
	case error:
		method, isError = x.Error, true
	case fmt.Stringer:
		method = x.String
	default:
		return "", false, false
	}
	result := make(chan string, 1)
	go func() {
		defer close(result)
		defer func() { _ = recover() }()
		result <- method()
	}()
	select {
	case text, ok = <-result:
	case <-time.After(patience):
		m.hung = true
		hungTypes.Store(v.Type(), nil)
	}
	return text, isError, ok
}

// expose returns v with an address and without the mark of an unexported field, where it can,
// so that its methods and those of its fields can be called.
func expose(v reflect.Value) reflect.Value {
	switch {
	case v.CanAddr() && !v.CanInterface():
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	case !v.CanAddr() && v.CanInterface():
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		return addressable
	}
	return v
}
