package tuning

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// avlTree is a balanced search tree. Bug: it rotates twice where the taller
// child is level, which only a deletion brings about.
type avlTree struct {
	bug  bool
	root *avlNode
}

type avlNode struct {
	key, height int
	child       [2]*avlNode
}

func (n *avlNode) depth() int {
	if n == nil {
		return 0
	}
	return n.height
}

func (n *avlNode) lean(side int) int { return n.child[side].depth() - n.child[1-side].depth() }
func (n *avlNode) measure()          { n.height = 1 + max(n.child[0].depth(), n.child[1].depth()) }

func (n *avlNode) raise(side int) *avlNode {
	top := n.child[side]
	n.child[side], top.child[1-side] = top.child[1-side], n
	n.measure()
	top.measure()
	return top
}

func (n *avlNode) balanced() bool {
	return n == nil || max(n.lean(0), n.lean(1)) < 2 && n.child[0].balanced() && n.child[1].balanced()
}

// set makes key present or absent under n.
func (t *avlTree) set(n *avlNode, key int, present bool) *avlNode {
	switch {
	case n == nil && present:
		return &avlNode{key: key, height: 1}
	case n == nil, n.key == key && present:
		return n
	case key < n.key:
		n.child[0] = t.set(n.child[0], key, present)
	case key > n.key:
		n.child[1] = t.set(n.child[1], key, present)
	case n.child[1] == nil:
		return n.child[0]
	default:
		next := n.child[1]
		for next.child[0] != nil {
			next = next.child[0]
		}
		n.key = next.key
		n.child[1] = t.set(n.child[1], n.key, false)
	}
	n.measure()
	for side, child := range n.child {
		if n.lean(side) < 2 {
			continue
		}
		if lean := child.lean(side); lean < 0 || t.bug && lean == 0 {
			n.child[side] = child.raise(1 - side)
		}
		return n.raise(side)
	}
	return n
}

type avlTest struct {
	*bugs.Probe
	real avlTree
}

func (m *avlTest) Rule_Insert(k int)                { m.Call(); m.real.root = m.real.set(m.real.root, k, true) }
func (m *avlTest) Rule_Delete(k int)                { m.Call(); m.real.root = m.real.set(m.real.root, k, false) }
func (m *avlTest) Invariant_Always_Balanced() error { return m.Expect(m.real.root.balanced()) }

func (m *avlTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Insert": bugs.Do1(m.Rule_Insert, rapid.Int()),
		"Delete": bugs.Do1(m.Rule_Delete, rapid.Int()),
		"":       bugs.Do(m.Invariant_Always_Balanced),
	})
}

var avlSubject = bugs.Define("avl",
	func(p *bugs.Probe) *avlTest { return &avlTest{p, avlTree{bug: p.Bug}} },
	func(m *avlTest) error {
		for _, k := range []int{6, 3, 7, 2, 4, 8, 1, 5} {
			m.Rule_Insert(k)
		}
		m.Rule_Delete(8)
		return m.Invariant_Always_Balanced()
	})
