package deep

import (
	"reflect"
	"sync"
	"unsafe"
)

// copyMemory copies the value at src to dst or, if that is nil, to new memory,
// and returns the copy's address.
func (c *Copier) copyMemory(p *plan, dst, src unsafe.Pointer, snapshot bool) unsafe.Pointer {
	if p.flat() {
		if dst == nil {
			return p.duplicate(src, 1)
		}
		p.at(dst).Set(p.at(src))
		return dst
	}
	s := scanner{copier: c, snapshot: snapshot}
	s.scan(p, dst, src)
	var buf [inlineItems]extent
	s.allocate(s.extents(buf[:0]))
	if dst != nil {
		p.at(dst).Set(p.at(src))
	}
	s.redirect()
	return s.node(0).dst
}

// allocate gives each node a shallow copy, and overlapping nodes a common one.
func (s *scanner) allocate(sorted []extent) {
	nodes := s.nodes.items()
	for rest := sorted; len(rest) > 0; {
		var block []extent
		var size uintptr
		block, rest, size = nextBlock(rest)
		// Nothing contains the first node. It contains the others, or else they
		// overlap as parts of one array, so its elements describe the block.
		first := &nodes[block[0].node]
		unit := first.plan.unit
		count := 1
		if size > unit.size {
			count = int((size + unit.size - 1) / unit.size)
		}
		dst := unit.duplicate(first.src, count)
		for _, e := range block {
			nodes[e.node].dst = unsafe.Add(dst, e.start-block[0].start)
		}
	}
	for _, m := range s.natives.items() {
		nodes[m.node].dst = m.clone(nodes[m.node].src)
	}
	for _, t := range s.tables.items() {
		if e := s.edges.items()[t.edge]; e.slot.kind == mapSlot {
			nodes[e.to].dst = reflect.MakeMapWithSize(e.slot.own.typ, t.count).UnsafePointer()
		}
	}
}

// redirect makes the shallow copies point at each other, then fills the maps.
func (s *scanner) redirect() {
	nodes, edges := s.nodes.items(), s.edges.items()
	for _, e := range edges {
		addr := unsafe.Add(nodes[e.from].dst, e.at)
		if e.slot.kind == scratchSlot {
			e.slot.own.at(addr).SetZero()
		}
		if e.to < 0 {
			continue
		}
		to := &nodes[e.to]
		*(*unsafe.Pointer)(addr) = unsafe.Add(to.dst, e.into)
		if e.slot.kind == sliceSlot {
			h := (*sliceHeader)(addr)
			h.cap = to.count - int(e.into/to.plan.size)
			h.len = min(h.len, h.cap)
		}
	}
	// A map's value may contain a sync.Map, so those come first.
	for _, t := range s.tables.items() {
		if e := edges[t.edge]; e.slot.kind == syncMapSlot {
			t.fillSyncMap((*sync.Map)(unsafe.Add(nodes[e.from].dst, e.at)))
		}
	}
	for _, t := range s.tables.items() {
		if e := edges[t.edge]; e.slot.kind == mapSlot {
			t.fillMap(e.slot.own.fromWord(nodes[e.to].dst))
		}
	}
}
