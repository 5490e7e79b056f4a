package stall

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math/bits"
	"os"
	"runtime/debug"
	"slices"
)

// A heap is what a heap dump says of the process at one instant.
type heap struct {
	objects    []object // by address
	goroutines []stack  // without the runtime's own
	globals    []uint64 // the pointers in package-level variables
}

// An object is an allocation or a stack frame.
type object struct {
	address  uint64
	data     []byte
	pointers []uint64
}

const wordSize = bits.UintSize / 8

// word returns the i-th machine word of data, or zero if there is none.
func word(data []byte, i int) uint64 {
	if i < 0 || i >= len(data)/wordSize {
		return 0
	}
	if wordSize == 4 {
		return uint64(binary.NativeEndian.Uint32(data[i*wordSize:]))
	}
	return binary.NativeEndian.Uint64(data[i*wordSize:])
}

// find returns the index of the object that contains address.
func find(sorted []object, address uint64) (int, bool) {
	i, exact := slices.BinarySearchFunc(sorted, address, func(o object, a uint64) int { return cmp.Compare(o.address, a) })
	if !exact {
		i--
	}
	return i, i >= 0 && address-sorted[i].address < uint64(len(sorted[i].data))
}

// at returns the object that contains address, or nil.
func (h *heap) at(address uint64) *object {
	if i, ok := find(h.objects, address); ok {
		return &h.objects[i]
	}
	return nil
}

// dumpHeap asks proceed at the last moment. It goes through a file because
// nothing could drain a pipe while the world is stopped.
func dumpHeap(proceed func() bool) (dump []byte, ok bool) {
	f, err := os.CreateTemp("", "hegel-heap-")
	if err != nil {
		return nil, false
	}
	defer os.Remove(f.Name())
	defer f.Close()
	fd := f.Fd()
	if !proceed() {
		return nil, false
	}
	debug.WriteHeapDump(fd)
	dump, err = os.ReadFile(f.Name())
	return dump, err == nil
}

// Record tags of the format, which is described at go.dev/wiki/heapdump15-through-heapdump17.
const (
	tagObject    = 1
	tagGoroutine = 4
	tagFrame     = 5
	tagMemStats  = 10 // only profiles follow
	tagData      = 12
	tagBSS       = 13

	statusSyscall = 3
	statusWaiting = 4
)

// skipped gives the fields of the records of no use here: n for a number, s for a string.
var skipped = map[uint64]string{
	2: "sn", 3: "nnsn", 6: "nnnnssn", 7: "nnnnn", 8: "nn", 9: "nnn", 11: "nnnnn", 14: "nnnnnnn", 15: "nnnnnn",
}

var errFormat = errors.New("heap dump is cut short or of an unknown format")

func parseHeap(dump []byte) (*heap, error) {
	rest, ok := bytes.CutPrefix(dump, []byte("go1.7 heap dump\n"))
	r := reader{rest: rest, bad: !ok}
	h := &heap{}
	current := &stack{} // owns the frames that follow
	for !r.bad {
		switch tag := r.number(); tag {
		case tagObject:
			o := object{address: r.number(), data: r.bytes()}
			o.pointers = r.pointers(o.data)
			h.objects = append(h.objects, o)
		case tagData, tagBSS:
			r.skip("n")
			h.globals = append(h.globals, r.pointers(r.bytes())...)
		case tagGoroutine:
			s, system := r.goroutine()
			if current = &s; !system {
				h.goroutines = append(h.goroutines, s)
				current = &h.goroutines[len(h.goroutines)-1]
			}
		case tagFrame: // innermost first, and so by address
			f := object{address: r.number()}
			r.skip("nn")
			f.data = r.bytes()
			r.skip("nnns")
			f.pointers = r.pointers(f.data)
			if len(f.data) > 0 {
				current.frames = append(current.frames, f)
			}
		case tagMemStats:
			slices.SortFunc(h.objects, func(a, b object) int { return cmp.Compare(a.address, b.address) })
			return h, nil
		default:
			fields, known := skipped[tag]
			r.bad = r.bad || !known
			r.skip(fields)
		}
	}
	return nil, errFormat
}

// A reader yields zeros once it has gone bad.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		*r = reader{bad: true}
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) bytes() []byte {
	n := r.number()
	if n > uint64(len(r.rest)) {
		*r = reader{bad: true}
		return nil
	}
	data := r.rest[:n]
	r.rest = r.rest[n:]
	return data
}

func (r *reader) skip(fields string) {
	for _, field := range fields {
		if field == 's' {
			r.bytes()
		} else {
			r.number()
		}
	}
}

// pointers reads a list of offsets and returns what data holds there, nil aside.
func (r *reader) pointers(data []byte) []uint64 {
	var pointers []uint64
	for r.number() != 0 {
		if p := word(data, int(r.number()/wordSize)); p != 0 {
			pointers = append(pointers, p)
		}
	}
	return pointers
}

func (r *reader) goroutine() (s stack, system bool) {
	s.g = r.number()
	r.skip("n")
	s.id = int(r.number())
	r.skip("n")
	status := r.number()
	system = r.number() != 0
	r.skip("nn")
	if reason := r.bytes(); status == statusWaiting {
		s.state = string(reason)
	} else if status == statusSyscall {
		s.state = "syscall"
	}
	closure := r.number()
	r.skip("n")
	defers, panics := r.number(), r.number()
	s.pending, s.panicking = []uint64{closure, defers, panics}, panics != 0
	return s, system
}
