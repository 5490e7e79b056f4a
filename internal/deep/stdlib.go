package deep

import (
	"reflect"
	"strings"
)

// This file lists the types that need more care than their fields suggest. They
// go by name because many are unexported or generic.

// typeName returns a name like "sync/atomic.Pointer", without type arguments.
func typeName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return t.PkgPath() + "." + name
}

// immutable reports whether a t never changes, and may be compared by identity.
func immutable(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer {
		return typeName(t) == "unique.Handle"
	}
	switch typeName(t.Elem()) {
	case "time.Location", "reflect.rtype", "regexp.Regexp",
		"errors.errorString", "errors.joinError", "fmt.wrapError", "fmt.wrapErrors":
		return true
	}
	return false
}

// opaque describes t if a copy of it would not be independent of the original.
func opaque(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Func:
		return "a func"
	case reflect.Chan:
		return "a channel"
	case reflect.UnsafePointer:
		return "an unsafe pointer"
	case reflect.Pointer:
		t = t.Elem()
	}
	switch typeName(t) {
	case "os.File", "os.Root":
		return "an open file"
	case "os.Process":
		return "a process"
	case "time.Timer", "time.Ticker":
		return "a timer"
	case "net.TCPConn", "net.UDPConn", "net.UnixConn", "net.IPConn", "net.netFD":
		return "a network connection"
	case "net.TCPListener", "net.UnixListener":
		return "a network listener"
	case "testing.T", "testing.B", "testing.F":
		return "a running test"
	}
	return ""
}

// scratch reports whether a copy of owner must start with f zero: a pool's
// cache, or a condition's waiters and its record of its own address.
func scratch(owner reflect.Type, f reflect.StructField) bool {
	name := typeName(owner)
	return (name == "sync.Pool" || name == "sync.Cond") && !f.IsExported()
}

// trueType returns the type of what f holds: an atomic.Pointer[T] keeps its *T
// in an unsafe pointer, and names the type in a leading [0]*T.
func trueType(owner reflect.Type, f reflect.StructField) reflect.Type {
	if f.Type.Kind() == reflect.UnsafePointer && owner.Field(0).Type.Kind() == reflect.Array && f.PkgPath == "sync/atomic" {
		return owner.Field(0).Type.Elem()
	}
	return f.Type
}
