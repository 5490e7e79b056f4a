// Package raw reads and writes values by address, for hot paths that have checked the type
// beforehand and cannot afford a reflect.Value each time.
package raw

import (
	"reflect"
	"unsafe"
)

// An Addr is the address of a value whose type its holder knows.
type Addr struct{ p unsafe.Pointer }

// Of returns the address that p holds.
func Of[T any](p *T) Addr { return Addr{unsafe.Pointer(p)} }

// OfValue returns the address of an addressable value.
func OfValue(v reflect.Value) Addr { return Addr{v.Addr().UnsafePointer()} }

// Target returns the address that a pointer holds, or that of a slice's first element.
func Target(v reflect.Value) Addr { return Addr{v.UnsafePointer()} }

// Held returns the one word of the pointer or func in v.
func Held(v any) Addr { return (*[2]Addr)(unsafe.Pointer(&v))[1] }

// As returns a as a pointer to T, which must have the memory layout of what is there.
func As[T any](a Addr) *T { return (*T)(a.p) }

// Store writes a pointer at a.
func Store(a, pointer Addr) { *(*Addr)(a.p) = pointer }

// Add returns the address of a field or element within the value at a.
func (a Addr) Add(offset uintptr) Addr { return Addr{unsafe.Add(a.p, offset)} }

// Bytes returns the n bytes at a, which must hold no pointers if they are to be written.
func (a Addr) Bytes(n uintptr) []byte { return unsafe.Slice((*byte)(a.p), n) }

// IsNil reports whether a is the zero Addr.
func (a Addr) IsNil() bool { return a.p == nil }

// A Type makes values as [Addr.Value] does, without searching for the pointer type each time.
type Type struct{ pointer Addr }

// TypeOf prepares t.
func TypeOf(t reflect.Type) Type { return Type{Held(reflect.PointerTo(t))} }

// At returns the value at a.
func (t Type) At(a Addr) reflect.Value {
	var pointer any
	*(*[2]Addr)(unsafe.Pointer(&pointer)) = [2]Addr{t.pointer, a}
	return reflect.ValueOf(pointer).Elem()
}

// Value returns the value of type t at a, settable even if it is an unexported field.
func (a Addr) Value(t reflect.Type) reflect.Value { return reflect.NewAt(t, a.p).Elem() }
