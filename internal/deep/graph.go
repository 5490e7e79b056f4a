package deep

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"
)

const inlineItems = 6

// A list keeps its first items inline, so that walking a small value allocates nothing.
type list[T any] struct {
	len     int
	inline  [inlineItems]T
	spilled []T
}

func (l *list[T]) items() []T {
	if l.len <= inlineItems {
		return l.inline[:l.len]
	}
	return l.spilled[:l.len]
}

func (l *list[T]) push(item T) {
	if l.len >= inlineItems && l.len >= len(l.spilled) {
		grown := make([]T, max(2*l.len, 32))
		copy(grown, l.items())
		l.spilled = grown
	}
	l.len++
	l.items()[l.len-1] = item
}

type nodeKind uint8

const (
	memoryNode nodeKind = iota // values that pointers and slices may share, wholly or in part
	placedNode                 // values whose copy has its place already
	mapNode
)

// A node is a run of values in memory, or a map.
type node struct {
	src, dst unsafe.Pointer
	plan     *plan
	count    int     // values in the run
	walk     int     // how many of them, from the first, are to be visited
	key      uintptr // an address that, with the plan, identifies the node
	kind     nodeKind
}

func (n *node) start() uintptr { return uintptr(n.src) }
func (n *node) end() uintptr   { return n.start() + uintptr(n.count)*n.plan.size }

// A graph holds the nodes met so far, in the order met. Walks use it as their
// queue, so the depth of a value costs no stack.
type graph struct {
	nodes list[node]
	table []int32 // open addressing by key: a node's index plus one
}

func (g *graph) node(i int) *node { return &g.nodes.items()[i] }

func (g *graph) firstBucket(key uintptr) int {
	return int(uint64(key) * 0x9e3779b97f4a7c15 >> (64 - bits.TrailingZeros(uint(len(g.table)))))
}

// find returns the index of a node that has key and is accepted, or -1.
func (g *graph) find(key uintptr, accept func(node) bool) int {
	nodes := g.nodes.items()
	if g.table == nil {
		for i := len(nodes) - 1; i >= 0; i-- {
			if nodes[i].key == key && accept(nodes[i]) {
				return i
			}
		}
		return -1
	}
	for b := g.firstBucket(key); g.table[b] != 0; b = (b + 1) & (len(g.table) - 1) {
		if i := int(g.table[b] - 1); nodes[i].key == key && accept(nodes[i]) {
			return i
		}
	}
	return -1
}

// add returns the index of the new node. One with no key is never found.
func (g *graph) add(n node) int {
	const searchedLinearly = 16
	i := g.nodes.len
	g.nodes.push(n)
	switch {
	case i < searchedLinearly:
	case 2*i < len(g.table):
		g.index(i)
	default:
		g.table = make([]int32, 4<<bits.Len(uint(i)))
		for j := range i + 1 {
			g.index(j)
		}
	}
	return i
}

// supersede adds n, to be found from now on in place of node old.
func (g *graph) supersede(old int, n node) int {
	g.node(old).key = 0
	if g.table != nil {
		b := g.firstBucket(n.key)
		for int(g.table[b]) != old+1 {
			b = (b + 1) & (len(g.table) - 1)
		}
		g.table[b] = int32(g.nodes.len + 1)
	}
	g.nodes.push(n)
	return g.nodes.len - 1
}

func (g *graph) index(i int) {
	key := g.node(i).key
	if key == 0 {
		return
	}
	b := g.firstBucket(key)
	for g.table[b] != 0 {
		b = (b + 1) & (len(g.table) - 1)
	}
	g.table[b] = int32(i + 1)
}

// An extent is the memory of one node.
type extent struct {
	start, end uintptr
	node       int
}

// extents appends the memory nodes to buf by address, the wider first.
func (g *graph) extents(buf []extent) []extent {
	nodes := g.nodes.items()
	if len(nodes) > cap(buf) {
		buf = make([]extent, 0, len(nodes))
	}
	for i := range nodes {
		if n := &nodes[i]; n.kind == memoryNode {
			buf = append(buf, extent{n.start(), n.end(), i})
		}
	}
	if len(buf) > 1 {
		slices.SortFunc(buf, func(a, b extent) int {
			if a.start != b.start {
				return cmp.Compare(a.start, b.start)
			}
			return cmp.Or(cmp.Compare(b.end, a.end), a.node-b.node)
		})
	}
	return buf
}

// nextBlock splits off the leading extents that overlap, and measures their union.
func nextBlock(sorted []extent) (block, rest []extent, size uintptr) {
	n, end := 1, sorted[0].end
	for ; n < len(sorted) && sorted[n].start < end; n++ {
		end = max(end, sorted[n].end)
	}
	return sorted[:n], sorted[n:], end - sorted[0].start
}
