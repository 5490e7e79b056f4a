// Package deep copies, inspects and fingerprints values of any type, unexported
// fields included.
//
// Each type is compiled once into a plan of its slots (plan.go). Following the
// plans from a value gives a graph of the memory it reaches (graph.go, scan.go).
// A copy allocates that memory anew and redirects the edges (copy.go).
package deep

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Shared selects the values that belong to nobody: they are copied shallowly,
// never inspected, and fingerprinted by identity. Either function may be nil.
type Shared struct {
	Field func(reflect.StructField) bool
	Type  func(reflect.Type) bool
}

// A Copier is safe for concurrent use. Once it has met a type it only reads its
// own state, so it adds no ordering that would hide a race from the detector.
type Copier struct {
	shared    Shared
	plans     atomic.Pointer[planCache] // replaced, never changed
	compiling sync.Mutex
}

// New returns a Copier that leaves shared values alone.
func New(shared Shared) *Copier {
	c := &Copier{shared: shared}
	c.plans.Store(&planCache{})
	return c
}

var unshared = New(Shared{})

// Flat reports whether assigning a value of type t copies it deeply.
func Flat(t reflect.Type) bool { return unshared.plan(t).flat() }

// Clone returns a deep copy of v with its cycles and aliasing intact. The copy
// of anything but a pointer is addressable.
func (c *Copier) Clone(v reflect.Value) reflect.Value { return c.clone(v, false) }

// Snapshot is Clone for a value that will only be read. It keeps errors as they
// are, and does not touch the spare capacity of slices, which their owner may
// rightly be filling meanwhile.
func (c *Copier) Snapshot(v reflect.Value) reflect.Value { return c.clone(v, true) }

func (c *Copier) clone(v reflect.Value, snapshot bool) reflect.Value {
	if !v.IsValid() {
		return v
	}
	v = Exposed(v)
	p := c.plan(v.Type())
	if v.Kind() == reflect.Pointer {
		src := v.UnsafePointer()
		if src == nil || p.pointee() == nil || snapshot && p.isError {
			return p.fromWord(src)
		}
		return p.fromWord(c.copyMemory(p.pointee(), nil, src, snapshot))
	}
	out := reflect.New(p.typ).Elem()
	dst := address(out)
	if v.CanAddr() {
		c.copyMemory(p, dst, address(v), snapshot)
	} else {
		out.Set(v)
		c.copyMemory(p, dst, dst, snapshot)
	}
	return out
}

// Copy makes dst a deep copy of src; both are addressable and of one type.
// Pointers into src's own memory become pointers into dst.
func (c *Copier) Copy(dst, src reflect.Value) {
	if dst.Type() != src.Type() {
		panic("deep: cannot copy a " + src.Type().String() + " to a " + dst.Type().String())
	}
	c.copyMemory(c.plan(src.Type()), address(dst), address(src), false)
}

// root locates the value at which a walk from v starts: what v points to, or
// else v itself.
func (c *Copier) root(v reflect.Value) (*plan, unsafe.Pointer) {
	p := c.plan(v.Type())
	if v.Kind() == reflect.Pointer && !v.IsNil() && p.pointee() != nil {
		return p.pointee(), v.UnsafePointer()
	}
	if !v.CanAddr() {
		addressable := reflect.New(p.typ).Elem()
		addressable.Set(Exposed(v))
		v = addressable
	}
	return p, address(v)
}
