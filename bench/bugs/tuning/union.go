package tuning

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// forest is a union-find with sizes. Bug: an edge that closes a cycle doubles the size.
type forest struct {
	bug            bool
	parent, others map[int]int
}

func (f *forest) root(x int) int {
	if parent, ok := f.parent[x]; ok {
		return f.root(parent)
	}
	return x
}

func (f *forest) size(x int) int { return 1 + f.others[f.root(x)] }

func (f *forest) union(a, b int) {
	rootA, rootB := f.root(a), f.root(b)
	if a == b || rootA == rootB && !f.bug {
		return
	}
	f.others[rootA] += f.size(rootB)
	if rootA != rootB {
		f.parent[rootB] = rootA
	}
}

type unionTest struct {
	*bugs.Probe
	real   forest
	groups map[int][]int
}

func (m *unionTest) group(x int) []int {
	if group, ok := m.groups[x]; ok {
		return group
	}
	return []int{x}
}

func (m *unionTest) Rule_Size(x int) error {
	m.Call()
	return m.Expect(m.real.size(x) == len(m.group(x)))
}

func (m *unionTest) Rule_Union(a, b int) {
	m.Call()
	m.real.union(a, b)
	if !slices.Contains(m.group(a), b) {
		joined := slices.Concat(m.group(a), m.group(b))
		for _, x := range joined {
			m.groups[x] = joined
		}
	}
}

func (m *unionTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Union": bugs.Do2(m.Rule_Union, rapid.Int(), rapid.Int()),
		"Size":  bugs.Do1(m.Rule_Size, rapid.Int()),
	})
}

var unionSubject = bugs.Define("union",
	func(p *bugs.Probe) *unionTest {
		return &unionTest{p, forest{p.Bug, map[int]int{}, map[int]int{}}, map[int][]int{}}
	},
	func(m *unionTest) error {
		m.Rule_Union(0, 1)
		m.Rule_Union(0, 1)
		return m.Rule_Size(0)
	})
