//go:build (amd64 || arm64) && gc

package call

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/hegel/hegel/internal/raw"
)

// On these architectures Go passes integers and pointers, and the strings, slices, interfaces and
// structs made of them, word by word in the first nine or more integer registers, and returns them
// likewise (cmd/compile/abi-internal.md). So any function whose words fit can be called as one that
// takes nine: it ignores the rest. The frame keeps the arguments alive meanwhile.
const (
	maxIn  = 9
	maxOut = 5
	// Floats travel in registers of their own, counted apart.
	maxFloatsIn  = 4
	maxFloatsOut = 2
)

type registers struct {
	caller caller         // nil for the commonest signatures, which Call handles itself
	in     [maxIn]uintptr // offsets in the frame
	out    [maxOut]word

	returnsPair bool // of pointers, as an error is
	floats      bool
	floatsIn    [maxFloatsIn]uintptr
	floatsOut   [maxFloatsOut]word
}

type caller = func(*Func, raw.Addr)

// A word is what one register carries.
type word struct {
	offset, size   uintptr // size 0: nothing
	pointer, float bool
}

// assign gives each word of the signature its register, if they all fit.
func (l *Layout) assign() {
	in, floatsIn, inFits := words(l.In)
	out, floatsOut, outFits := words(l.Out)
	if !inFits || !outFits || len(in) > maxIn || len(out) > maxOut || len(floatsIn) > maxFloatsIn || len(floatsOut) > maxFloatsOut {
		l.caller = (*Func).reflectCall
		return
	}
	for i, w := range in {
		l.in[i] = w.offset
	}
	for i, w := range floatsIn {
		l.floatsIn[i] = w.offset
	}
	copy(l.out[:], out)
	copy(l.floatsOut[:], floatsOut)
	l.floats = len(floatsIn)+len(floatsOut) > 0
	l.returnsPair = len(out) == 2 && out[0].pointer && out[1].pointer
	if len(in) > 4 || len(out) > 0 && !l.returnsPair || l.floats {
		l.caller = choose1(&l.out)
	}
}

func words(slots []Slot) (integers, floats []word, fits bool) {
	var all []word
	for _, s := range slots {
		if all, fits = appendWords(all, s.Type, s.Offset); !fits {
			return nil, nil, false
		}
	}
	for _, w := range all {
		if w.float {
			floats = append(floats, w)
		} else {
			integers = append(integers, w)
		}
	}
	return integers, floats, true
}

func appendWords(all []word, t reflect.Type, at uintptr) (_ []word, fits bool) {
	integer := func(at uintptr) word { return word{offset: at, size: 8} }
	pointer := func(at uintptr) word { return word{offset: at, size: 8, pointer: true} }
	switch k := t.Kind(); {
	case t.Size() == 0:
		return nil, false
	case k <= reflect.Float64:
		return append(all, word{offset: at, size: t.Size(), float: k >= reflect.Float32}), true
	case k == reflect.Pointer, k == reflect.Map, k == reflect.Chan, k == reflect.Func, k == reflect.UnsafePointer:
		return append(all, pointer(at)), true
	case k == reflect.String:
		return append(all, pointer(at), integer(at+8)), true
	case k == reflect.Slice:
		return append(all, pointer(at), integer(at+8), integer(at+16)), true
	case k == reflect.Interface:
		return append(all, pointer(at), pointer(at+8)), true
	case k == reflect.Struct:
		for f := range t.Fields() {
			if all, fits = appendWords(all, f.Type, at+f.Offset); !fits {
				return nil, false
			}
		}
		return all, true
	}
	return nil, false // arrays go on the stack, and complex numbers are rare
}

// load reads a whole word. The callee ignores what lies above a shorter argument.
func (d *registers) load(frame raw.Addr, i int) uintptr { return *raw.As[uintptr](frame.Add(d.in[i])) }

func (d *registers) loadFloat(frame raw.Addr, i int) float64 {
	return *raw.As[float64](frame.Add(d.floatsIn[i]))
}

// Call passes the arguments in frame to the function, and stores its results there.
func (f *Func) Call(frame raw.Addr) {
	d := &f.layout.registers
	if d.caller != nil {
		d.caller(f, frame)
		return
	}
	a0, a1, a2, a3 := d.load(frame, 0), d.load(frame, 1), d.load(frame, 2), d.load(frame, 3)
	if !d.returnsPair {
		(*(*func(_, _, _, _ uintptr))(unsafe.Pointer(&f.closure)))(a0, a1, a2, a3)
		return
	}
	r0, r1 := (*(*func(_, _, _, _ uintptr) (_, _ raw.Addr))(unsafe.Pointer(&f.closure)))(a0, a1, a2, a3)
	raw.Store(frame.Add(d.out[0].offset), r0)
	raw.Store(frame.Add(d.out[1].offset), r1)
}

// A register is typed as a pointer exactly when it returns one, for the collector's sake.
type register interface{ uintptr | unsafe.Pointer }

func callWith[A, B, C, D, E register](f *Func, frame raw.Addr) {
	d, fn := &f.layout.registers, *(*func(_, _, _, _, _, _, _, _, _ uintptr, _, _, _, _ float64) (A, B, C, D, E, float64, float64))(unsafe.Pointer(&f.closure))
	var x0, x1, x2, x3 float64
	if d.floats {
		x0, x1, x2, x3 = d.loadFloat(frame, 0), d.loadFloat(frame, 1), d.loadFloat(frame, 2), d.loadFloat(frame, 3)
	}
	r0, r1, r2, r3, r4, y0, y1 := fn(d.load(frame, 0), d.load(frame, 1), d.load(frame, 2), d.load(frame, 3),
		d.load(frame, 4), d.load(frame, 5), d.load(frame, 6), d.load(frame, 7), d.load(frame, 8), x0, x1, x2, x3)
	if d.floats {
		store(frame, &d.floatsOut[0], uintptr(math.Float64bits(y0)))
		store(frame, &d.floatsOut[1], uintptr(math.Float64bits(y1)))
	}
	store(frame, &d.out[0], r0)
	if d.out[1].size == 0 {
		return
	}
	store(frame, &d.out[1], r1)
	if d.out[2].size == 0 {
		return
	}
	store(frame, &d.out[2], r2)
	store(frame, &d.out[3], r3)
	store(frame, &d.out[4], r4)
}

func store[R register](frame raw.Addr, w *word, v R) {
	switch at := frame.Add(w.offset); w.size {
	case 8:
		*raw.As[R](at) = v
	case 4:
		*raw.As[uint32](at) = uint32(uintptr(v))
	case 2:
		*raw.As[uint16](at) = uint16(uintptr(v))
	case 1:
		*raw.As[uint8](at) = uint8(uintptr(v))
	}
}

// The choose functions pick the instance of callWith for a signature, one register at a time.

func choose1(out *[maxOut]word) caller {
	if out[0].pointer {
		return choose2[unsafe.Pointer](out)
	}
	return choose2[uintptr](out)
}

func choose2[A register](out *[maxOut]word) caller {
	if out[1].pointer {
		return choose3[A, unsafe.Pointer](out)
	}
	return choose3[A, uintptr](out)
}

func choose3[A, B register](out *[maxOut]word) caller {
	if out[2].pointer {
		return choose4[A, B, unsafe.Pointer](out)
	}
	return choose4[A, B, uintptr](out)
}

func choose4[A, B, C register](out *[maxOut]word) caller {
	if out[3].pointer {
		return choose5[A, B, C, unsafe.Pointer](out)
	}
	return choose5[A, B, C, uintptr](out)
}

func choose5[A, B, C, D register](out *[maxOut]word) caller {
	if out[4].pointer {
		return callWith[A, B, C, D, unsafe.Pointer]
	}
	return callWith[A, B, C, D, uintptr]
}
