package deep

import "unsafe"

// An edge is a slot that a shallow copy leaves wrong.
type edge struct {
	slot     *slot
	from, to int     // nodes; to is -1 where the slot leads to none
	at       uintptr // the slot's offset in from
	into     uintptr // the offset in to that it points at
}

// A table is a map or sync.Map whose copy is filled last, when its keys are final.
type table struct {
	entries
	edge int // the first that leads to it
}

// A nativeNode is a map that is copied whole.
type nativeNode struct {
	*nativeMap
	node int
}

// A scanner finds all the memory that a value reaches. Node 0 is the value.
type scanner struct {
	graph
	copier   *Copier
	snapshot bool
	edges    list[edge]
	tables   list[table]
	natives  list[nativeNode]
	current  int            // the node being visited
	base     unsafe.Pointer // its address
}

// scan starts from the value at src, whose copy belongs at dst or, if that is nil, anywhere.
func (s *scanner) scan(p *plan, dst, src unsafe.Pointer) {
	root := node{src: src, dst: dst, plan: p, count: 1, walk: 1, key: uintptr(src) + p.size}
	if dst != nil {
		root.kind = placedNode
	}
	s.add(root)
	for s.current = 0; s.current < s.nodes.len; s.current++ {
		n := s.node(s.current)
		s.base = n.src
		s.visit(n.plan, n.src, n.walk)
	}
}

func (s *scanner) visit(p *plan, addr unsafe.Pointer, count int) {
	if p.flat() {
		return
	}
	for i := range uintptr(count) {
		for j := range p.links {
			s.visitSlot(&p.links[j], unsafe.Add(addr, i*p.size+p.links[j].offset))
		}
	}
}

func (s *scanner) visitSlot(sl *slot, addr unsafe.Pointer) {
	e := edge{slot: sl, from: s.current, to: -1, at: uintptr(addr) - uintptr(s.base)}
	switch sl.kind {
	case arraySlot:
		s.visit(sl.elem, addr, int(sl.size/sl.elem.size))
	case pointerSlot:
		if !s.snapshot || !sl.own.isError {
			s.follow(e, sl.elem, *(*unsafe.Pointer)(addr), 1)
		}
	case sliceSlot:
		if h := *(*sliceHeader)(addr); s.snapshot {
			s.follow(e, sl.elem, h.data, h.len)
		} else {
			s.follow(e, sl.elem, h.data, h.cap)
		}
	case interfaceSlot:
		p, word := s.copier.dynamic(sl, addr)
		switch {
		case p == nil || p.flat() || s.snapshot && p.isError:
		case p.direct:
			s.visit(p, unsafe.Pointer(word), 1)
		default:
			e.at += wordSize
			s.follow(e, p, *word, 1)
		}
	case mapSlot:
		m := *(*unsafe.Pointer)(addr)
		if m == nil {
			return
		}
		if e.to = s.find(uintptr(m), func(n node) bool { return n.kind == mapNode }); e.to < 0 {
			e.to = s.add(node{kind: mapNode, src: m, plan: sl.own, key: uintptr(m)})
			if native := sl.entry.native; native != nil {
				s.natives.push(nativeNode{native, e.to})
			} else {
				s.addTable(sl.entriesAt(addr))
			}
		}
		s.edges.push(e)
	case syncMapSlot:
		s.addTable(sl.entriesAt(addr))
		s.edges.push(e)
	default:
		if !sl.own.at(addr).IsZero() {
			s.edges.push(e)
		}
	}
}

// dynamic returns the plan of what the interface at addr holds, if anything, and its data word.
func (c *Copier) dynamic(sl *slot, addr unsafe.Pointer) (*plan, *unsafe.Pointer) {
	h := (*interfaceHeader)(addr)
	if h.typ == nil {
		return nil, nil
	}
	return c.plan(sl.own.at(addr).Elem().Type()), &h.data
}

// follow records that e leads to count values at addr. Runs are keyed by their
// end, which the subslices of one array share, so each element is visited once.
func (s *scanner) follow(e edge, p *plan, addr unsafe.Pointer, count int) {
	if addr == nil || count == 0 || p.size == 0 {
		return
	}
	n := node{src: addr, plan: p, count: count, walk: count}
	n.key = n.end()
	if root := s.node(0); root.kind == placedNode && root.start() <= n.start() && n.end() <= root.end() {
		n.kind, n.dst = placedNode, unsafe.Add(root.dst, n.start()-root.start())
	}
	known := s.find(n.key, func(m node) bool { return m.plan == p && m.kind == n.kind })
	if known < 0 {
		e.to = s.add(n)
	} else {
		e.to = known
		if missing := count - s.node(known).count; missing > 0 {
			n.walk = missing
			e.to = s.supersede(known, n)
		}
	}
	e.into = n.start() - s.node(e.to).start()
	s.edges.push(e)
}

// addTable queues the keys and values of a map, which are mended in place.
func (s *scanner) addTable(e entries) {
	s.tables.push(table{e, s.edges.len})
	for _, part := range [...]struct {
		plan   *plan
		offset uintptr
	}{{e.key, 0}, {e.value, e.valueOffset}} {
		for i := 0; i < e.count && !part.plan.flat(); i++ {
			addr := unsafe.Add(e.keyAt(i), part.offset)
			s.add(node{kind: placedNode, src: addr, dst: addr, plan: part.plan, count: 1, walk: 1})
		}
	}
}
