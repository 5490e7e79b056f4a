//go:build (amd64 || arm64) && gc

package call

import (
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
)

type registers struct {
	direct caller         // nil if the signature does not fit
	in     [maxIn]uintptr // offsets in the frame
	out    [maxOut]word
}

type caller = func(*Func, raw.Addr)

// A word is what one register carries.
type word struct {
	offset, size uintptr // size 0: nothing
	pointer      bool
}

// assign gives each word of the signature its register, if they all fit.
func (l *Layout) assign() {
	in, inFits := words(l.In)
	out, outFits := words(l.Out)
	if !inFits || !outFits || len(in) > maxIn || len(out) > maxOut {
		return
	}
	for i, w := range in {
		l.in[i] = w.offset
	}
	copy(l.out[:], out)
	switch {
	case len(out) > 0:
		l.direct = choose1(&l.out)
	case len(in) <= 3:
		l.direct = callShort
	default:
		l.direct = callWith[uintptr, uintptr, uintptr, uintptr, uintptr]
	}
}

func words(slots []Slot) (all []word, fits bool) {
	for _, s := range slots {
		if all, fits = appendWords(all, s.Type, s.Offset); !fits {
			return nil, false
		}
	}
	return all, true
}

func appendWords(all []word, t reflect.Type, at uintptr) (_ []word, fits bool) {
	switch k := t.Kind(); {
	case t.Size() == 0:
		return nil, false
	case k <= reflect.Uintptr:
		return append(all, word{at, t.Size(), false}), true
	case k == reflect.Pointer, k == reflect.Map, k == reflect.Chan, k == reflect.Func, k == reflect.UnsafePointer:
		return append(all, word{at, 8, true}), true
	case k == reflect.String:
		return append(all, word{at, 8, true}, word{at + 8, 8, false}), true
	case k == reflect.Slice:
		return append(all, word{at, 8, true}, word{at + 8, 8, false}, word{at + 16, 8, false}), true
	case k == reflect.Interface:
		return append(all, word{at, 8, true}, word{at + 8, 8, true}), true
	case k == reflect.Struct:
		for f := range t.Fields() {
			if all, fits = appendWords(all, f.Type, at+f.Offset); !fits {
				return nil, false
			}
		}
		return all, true
	}
	return nil, false // floats have registers of their own, and arrays go on the stack
}

// load reads a whole word. The callee ignores what lies above a shorter argument.
func (d *registers) load(frame raw.Addr, i int) uintptr { return *raw.As[uintptr](frame.Add(d.in[i])) }

func callShort(f *Func, frame raw.Addr) {
	d, fn := &f.layout.registers, *(*func(_, _, _ uintptr))(unsafe.Pointer(&f.closure))
	fn(d.load(frame, 0), d.load(frame, 1), d.load(frame, 2))
}

// A register is typed as a pointer exactly when it returns one, for the collector's sake.
type register interface{ uintptr | unsafe.Pointer }

func callWith[A, B, C, D, E register](f *Func, frame raw.Addr) {
	d, fn := &f.layout.registers, *(*func(_, _, _, _, _, _, _, _, _ uintptr) (A, B, C, D, E))(unsafe.Pointer(&f.closure))
	r0, r1, r2, r3, r4 := fn(d.load(frame, 0), d.load(frame, 1), d.load(frame, 2), d.load(frame, 3),
		d.load(frame, 4), d.load(frame, 5), d.load(frame, 6), d.load(frame, 7), d.load(frame, 8))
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
