package deep

import (
	"reflect"
	"unsafe"
)

// The layouts of an interface, a slice and a reflect.Value. The tests fail if a
// Go release changes them.
type (
	interfaceHeader struct{ typ, data unsafe.Pointer }
	sliceHeader     struct {
		data     unsafe.Pointer
		len, cap int
	}
	valueHeader struct {
		typ, data unsafe.Pointer
		flags     uintptr
	}
)

const (
	readOnlyFlags = 1<<5 | 1<<6
	wordSize      = unsafe.Sizeof(uintptr(0))
)

// Exposed lifts the limits on a value reached through unexported fields: the
// result can be read and, if v is addressable, set.
func Exposed(v reflect.Value) reflect.Value {
	(*valueHeader)(unsafe.Pointer(&v)).flags &^= readOnlyFlags
	return v
}

func address(v reflect.Value) unsafe.Pointer { return unsafe.Pointer(v.UnsafeAddr()) }

func dataWord(x any) unsafe.Pointer { return (*interfaceHeader)(unsafe.Pointer(&x)).data }

// typeWord is how an interface names t as its dynamic type.
func typeWord(t reflect.Type) unsafe.Pointer { return dataWord(t) }

func fromWords(typ, data unsafe.Pointer) reflect.Value {
	var x any
	*(*interfaceHeader)(unsafe.Pointer(&x)) = interfaceHeader{typ, data}
	return reflect.ValueOf(x)
}

// at is reflect.NewAt(p.typ, addr).Elem() without its search for the pointer type.
func (p *plan) at(addr unsafe.Pointer) reflect.Value { return fromWords(p.pointerWord, addr).Elem() }

// fromWord returns the pointer or map that word represents.
func (p *plan) fromWord(word unsafe.Pointer) reflect.Value { return fromWords(typeWord(p.typ), word) }

func bytesAt(addr unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(addr), size) }

// duplicate returns a shallow copy of the count values at src.
func (p *plan) duplicate(src unsafe.Pointer, count int) unsafe.Pointer {
	size := p.size * uintptr(count)
	switch {
	case p.pointerFree && size > 0:
		dst := unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
		copy(bytesAt(dst, size), bytesAt(src, size))
		return dst
	case count == 1:
		dst := reflect.New(p.typ)
		dst.Elem().Set(p.at(src))
		return dst.UnsafePointer()
	}
	headers := &[2]sliceHeader{1: {src, count, count}}
	dst := fromWords(p.slicePointerWord, unsafe.Pointer(&headers[0])).Elem()
	dst.Grow(count)
	dst.SetLen(count)
	reflect.Copy(dst, fromWords(p.slicePointerWord, unsafe.Pointer(&headers[1])).Elem())
	return headers[0].data
}
