package deep

import (
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"
)

// maxBoxes stops the encoding of interfaces that nest shared values, whose
// size in memory says nothing of their size when spelled out.
const maxBoxes = 1 << 21

// Fingerprint appends an encoding of v to buf. Within one process, values with
// equal encodings behave alike: aliasing, cycles and nil versus empty show in
// it, while addresses, map order and unshared spare capacity do not. It is not
// exact, and promises nothing, if v reaches something that Inspect would report.
func (c *Copier) Fingerprint(buf []byte, v reflect.Value) (out []byte, exact bool) {
	if !v.IsValid() {
		return append(buf, 0), true
	}
	buf = appendWord(buf, typeWord(v.Type()))
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return append(buf, 0), true
	}
	buf = append(buf, 1)
	p, addr := c.root(v)
	if p.flat() {
		return p.appendFlat(buf, addr, 1), true
	}
	e := encoder{copier: c}
	e.add(node{src: addr, plan: p, count: 1, walk: 1, key: uintptr(addr)})
	for next, waited := 0, 0; next < e.nodes.len || waited < len(e.waiting); {
		if next < e.nodes.len {
			n := e.node(next)
			buf = e.values(buf, n.plan, n.src, n.walk)
			next++
		} else {
			buf = e.entries(buf, e.waiting[waited])
			waited++
		}
	}
	return e.overlaps(buf), !e.inexact
}

// An encoder numbers nodes in the order met, and encodes each once, in that order.
type encoder struct {
	graph
	copier  *Copier
	waiting []entries // maps that hold pointers, best ordered once those have numbers
	boxes   int
	inexact bool
}

func appendInt(buf []byte, n int) []byte { return binary.AppendUvarint(buf, uint64(n)) }

func appendWord(buf []byte, word unsafe.Pointer) []byte {
	return binary.LittleEndian.AppendUint64(buf, uint64(uintptr(word)))
}

func (p *plan) appendFlat(buf []byte, addr unsafe.Pointer, count int) []byte {
	if p.size == 0 || p.dense() {
		return append(buf, bytesAt(addr, uintptr(count)*p.size)...)
	}
	for i := range uintptr(count) {
		for j := range p.slots {
			buf = p.slots[j].appendFlat(buf, unsafe.Add(addr, i*p.size+p.slots[j].offset))
		}
	}
	return buf
}

func (s *slot) appendFlat(buf []byte, addr unsafe.Pointer) []byte {
	switch s.kind {
	case stringSlot:
		text := *(*string)(addr)
		return append(appendInt(buf, len(text)), text...)
	case arraySlot:
		return s.elem.appendFlat(buf, addr, int(s.size/s.elem.size))
	}
	return append(buf, bytesAt(addr, s.size)...)
}

func (e *encoder) values(buf []byte, p *plan, addr unsafe.Pointer, count int) []byte {
	if p.flat() {
		return p.appendFlat(buf, addr, count)
	}
	for i := range uintptr(count) {
		for j := range p.slots {
			buf = e.slot(buf, &p.slots[j], unsafe.Add(addr, i*p.size+p.slots[j].offset))
		}
	}
	return buf
}

func (e *encoder) slot(buf []byte, s *slot, addr unsafe.Pointer) []byte {
	switch s.kind {
	case arraySlot:
		return e.values(buf, s.elem, addr, int(s.size/s.elem.size))
	case pointerSlot:
		return e.reference(buf, node{src: *(*unsafe.Pointer)(addr), plan: s.elem, count: 1, walk: 1})
	case sliceSlot:
		h := (*sliceHeader)(addr)
		return e.reference(appendInt(buf, h.len), node{src: h.data, plan: s.elem, count: h.cap, walk: h.len})
	case mapSlot:
		known := e.nodes.len
		buf = e.reference(buf, node{kind: mapNode, src: *(*unsafe.Pointer)(addr), plan: s.own})
		if e.nodes.len == known {
			return buf
		}
		fallthrough
	case syncMapSlot:
		all := s.entriesAt(addr)
		buf = appendInt(buf, all.count)
		if all.key.flat() && all.value.flat() {
			return all.appendFlat(buf)
		}
		e.waiting = append(e.waiting, all)
		return buf
	case interfaceSlot:
		return e.dynamic(buf, s, addr)
	case opaqueSlot:
		e.inexact = e.inexact || !s.own.at(addr).IsZero()
	}
	return s.appendFlat(buf, addr)
}

// reference appends the number of n, which it queues if it is new. An empty
// slice is numbered even if it has no memory, so that capacity does not show.
func (e *encoder) reference(buf []byte, n node) []byte {
	if n.src == nil {
		return append(buf, 0)
	}
	if n.kind == memoryNode && n.start() == n.end() {
		return appendInt(buf, 1+e.add(node{kind: placedNode, src: n.src, plan: n.plan}))
	}
	i := e.number(n)
	if i < 0 {
		n.key = n.start()
		i = e.add(n)
	}
	return appendInt(buf, 1+i)
}

func (e *encoder) number(n node) int {
	return e.find(n.start(), func(m node) bool {
		return m.kind == n.kind && (n.kind == mapNode || m.plan == n.plan && m.count == n.count && m.walk == n.walk)
	})
}

func (e *encoder) dynamic(buf []byte, s *slot, addr unsafe.Pointer) []byte {
	p, word := e.copier.dynamic(s, addr)
	if p == nil {
		return appendWord(buf, nil)
	}
	buf = appendWord(buf, typeWord(p.typ))
	switch {
	case p.direct:
		return e.values(buf, p, unsafe.Pointer(word), 1)
	case p.flat():
		return p.appendFlat(buf, *word, 1)
	case e.boxes == maxBoxes:
		e.inexact = true
	default:
		// Nothing can tell whether two interfaces share a box, so it has no key.
		e.boxes++
		e.add(node{kind: placedNode, src: *word, plan: p, walk: 1})
	}
	return buf
}

// overlaps appends, for each node that shares memory with others, where it lies
// relative to the first of them to be met.
func (e *encoder) overlaps(buf []byte) []byte {
	type overlap struct{ node, anchor int }
	var found []overlap
	var extents [inlineItems]extent
	for rest := e.extents(extents[:0]); len(rest) > 1; {
		var block []extent
		if block, rest, _ = nextBlock(rest); len(block) > 1 {
			anchor := slices.MinFunc(block, func(a, b extent) int { return a.node - b.node }).node
			for _, x := range block {
				found = append(found, overlap{x.node, anchor})
			}
		}
	}
	slices.SortFunc(found, func(a, b overlap) int { return a.node - b.node })
	buf = appendInt(buf, len(found))
	for _, o := range found {
		n := e.node(o.node)
		for _, x := range [...]int{o.node, o.anchor, int(n.start() - e.node(o.anchor).start()), n.count} {
			buf = appendInt(buf, x)
		}
	}
	return buf
}
