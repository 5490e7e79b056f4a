package deep

import "reflect"

// A Mould makes many copies of one value, which it has scanned once. It is for one goroutine.
type Mould struct {
	scanner
	pointer *plan
	sorted  []extent
}

// Mould prepares to copy what pointer points to, which must never change from now on.
func (c *Copier) Mould(pointer reflect.Value) *Mould {
	m := &Mould{scanner: scanner{copier: c}, pointer: c.plan(pointer.Type())}
	m.scan(c.plan(pointer.Type().Elem()), nil, pointer.UnsafePointer())
	m.sorted = m.extents(nil)
	return m
}

// Cast returns a pointer to a new copy.
func (m *Mould) Cast() reflect.Value {
	root := m.node(0)
	if root.plan.size == 0 {
		return m.pointer.fromWord(root.src)
	}
	m.allocate(m.sorted)
	m.redirect()
	return m.pointer.fromWord(root.dst)
}
