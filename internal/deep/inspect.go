package deep

import (
	"reflect"
	"slices"
	"strconv"
)

const (
	maxFindings  = 10
	maxPathSteps = 16
)

// Findings says how far a copy of a value can be trusted.
type Findings struct {
	// Unsafe lists the first few things that a copy would share with the original.
	Unsafe []Finding
	// HoldsPointers is set if a pointer out of the value would be redirected to
	// a copy, which is wrong if it points at a package-level sentinel.
	HoldsPointers bool
}

// A Finding locates one thing that cannot be copied.
type Finding struct {
	Path string // like "Machine.store.done"
	What string // like "a channel"
}

// Inspect examines v, or what it points to, and calls it rootName in paths.
func (c *Copier) Inspect(v reflect.Value, rootName string) Findings {
	var found Findings
	if !v.IsValid() {
		return found
	}
	p, addr := c.root(v)
	s := scanner{copier: c}
	s.scan(p, addr, addr)
	var origins []int
	for i, e := range s.edges.items() {
		switch {
		case e.slot.kind == pointerSlot && s.node(e.to).kind == memoryNode:
			found.HoldsPointers = true
		case e.slot.kind == opaqueSlot && len(found.Unsafe) < maxFindings:
			if origins == nil {
				origins = s.origins()
			}
			f := Finding{rootName + s.path(i, origins), e.slot.what}
			if !slices.Contains(found.Unsafe, f) {
				found.Unsafe = append(found.Unsafe, f)
			}
		}
	}
	return found
}

// origins returns, for each node but the root, the edge by which it was found.
func (s *scanner) origins() []int {
	origins := make([]int, s.nodes.len)
	for i := range origins {
		origins[i] = -1
	}
	for i, e := range slices.Backward(s.edges.items()) {
		if e.to > 0 {
			origins[e.to] = i
		}
	}
	// No edge leads to the entries of a map, but they were queued in order.
	next := 1
	for _, t := range s.tables.items() {
		for _, part := range []*plan{t.key, t.value} {
			for i := 0; i < t.count && !part.flat(); i++ {
				next += slices.Index(origins[next:], -1)
				origins[next] = t.edge
			}
		}
	}
	return origins
}

// path spells the way from the root to the slot of an edge.
func (s *scanner) path(edge int, origins []int) string {
	var path string
	for range maxPathSteps {
		e := s.edges.items()[edge]
		from := s.node(e.from)
		path = from.plan.path(e.at%from.plan.size) + path
		if e.from == 0 {
			return path
		}
		edge = origins[e.from]
		switch s.edges.items()[edge].slot.kind {
		case sliceSlot:
			path = subscript(e.at/from.plan.size) + path
		case mapSlot, syncMapSlot:
			path = "[…]" + path
		}
	}
	return "…" + path
}

// path spells the way to the slot that contains offset.
func (p *plan) path(offset uintptr) string {
	for _, s := range p.links {
		if offset < s.offset || offset >= s.offset+s.size {
			continue
		}
		if s.kind != arraySlot {
			return s.path
		}
		offset -= s.offset
		return s.path + subscript(offset/s.elem.size) + s.elem.path(offset%s.elem.size)
	}
	return ""
}

func subscript(i uintptr) string { return "[" + strconv.Itoa(int(i)) + "]" }
