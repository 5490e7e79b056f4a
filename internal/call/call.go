// Package call calls functions whose signatures are known only at run time, at close to the cost of
// a direct call. Arguments and results live in a frame, a struct made for the signature.
package call

import (
	"reflect"
	"strconv"

	"github.com/hegel/hegel/internal/raw"
)

// A Slot is the place of one argument or result in a frame.
type Slot struct {
	Type   reflect.Type
	Offset uintptr
	// Word says that the value is a bool or an integer, whose bits are all there is to it.
	Word    bool
	size    uintptr
	pointer raw.Type
}

// In returns the slot's address in a frame.
func (s Slot) In(frame raw.Addr) raw.Addr { return frame.Add(s.Offset) }

// Value returns what the slot holds in a frame, as a settable value.
func (s Slot) Value(frame raw.Addr) reflect.Value { return s.pointer.At(s.In(frame)) }

// CopyWord stores the value at src, of the slot's type, in a frame.
func (s Slot) CopyWord(frame, src raw.Addr) { copy(s.In(frame).Bytes(s.size), src.Bytes(s.size)) }

// SameWord reports whether the slot of a frame holds the value at other, of its type.
func (s Slot) SameWord(frame, other raw.Addr) bool {
	return string(s.In(frame).Bytes(s.size)) == string(other.Bytes(s.size))
}

// A Layout is the frame of one signature. A variadic parameter is its slice.
type Layout struct {
	In, Out []Slot
	frame   reflect.Type
	frames  reflect.Type // a slice of them
	registers
}

// NewLayout lays out a frame.
func NewLayout(in, out []reflect.Type) *Layout {
	var fields []reflect.StructField
	add := func(types ...reflect.Type) {
		for _, t := range types {
			fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: t})
		}
	}
	add(in...)
	add(out...)
	add(reflect.TypeFor[uint64]()) // a whole word can be read at any argument
	frame := reflect.StructOf(fields)
	slots := make([]Slot, len(in)+len(out))
	for i := range slots {
		f := frame.Field(i)
		slots[i] = Slot{f.Type, f.Offset, f.Type.Kind() <= reflect.Uintptr, f.Type.Size(), raw.TypeOf(f.Type)}
	}
	l := &Layout{In: slots[:len(in):len(in)], Out: slots[len(in):], frame: frame, frames: reflect.SliceOf(frame)}
	l.assign()
	return l
}

// Size returns the distance between one frame and the next.
func (l *Layout) Size() uintptr { return l.frame.Size() }

// New returns the first of n zeroed frames, side by side.
func (l *Layout) New(n int) raw.Addr {
	if n == 1 {
		return raw.Target(reflect.New(l.frame))
	}
	return raw.Target(reflect.MakeSlice(l.frames, n, n))
}

// A Func is a function bound to a layout.
type Func struct {
	closure raw.Addr // fn, as a variable of its type holds it
	layout  *Layout
	fn      reflect.Value
}

// Bind prepares fn to be called on frames of l, whose slots must be laid out as fn's parameters and
// results are. A pointer's slot may have any pointer type.
func Bind(fn reflect.Value, l *Layout) Func {
	return Func{closure: raw.Held(fn.Interface()), layout: l, fn: fn}
}

func (f *Func) reflectCall(frame raw.Addr) {
	t := f.fn.Type()
	in := make([]reflect.Value, len(f.layout.In))
	for i, slot := range f.layout.In {
		in[i] = slot.In(frame).Value(t.In(i))
	}
	call := f.fn.Call
	if t.IsVariadic() {
		call = f.fn.CallSlice
	}
	for i, result := range call(in) {
		f.layout.Out[i].Value(frame).Set(result)
	}
}
