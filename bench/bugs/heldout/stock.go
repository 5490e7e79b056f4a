package heldout

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// stock reserves all items of an order, or none. Bug: it checks each line alone, though an item may repeat.
type stock struct {
	bug    bool
	counts map[int64]int
}

func (s *stock) reserve(order []int64) bool {
	wanted := map[int64]int{}
	for _, item := range order {
		wanted[item]++
		if s.counts[item] == 0 || s.counts[item] < wanted[item] && !s.bug {
			return false
		}
	}
	for _, item := range order {
		s.counts[item]--
	}
	return true
}

type stockTest struct {
	*bugs.Probe
	real stock
}

func (m *stockTest) Rule_Restock(item int64) {
	m.Call()
	m.real.counts[item]++
}

func (m *stockTest) Rule_Reserve(order []int64) error {
	m.Call()
	m.real.reserve(order)
	return m.Expect(!slices.ContainsFunc(order, func(item int64) bool { return m.real.counts[item] < 0 }))
}

func (m *stockTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Restock": bugs.Do1(m.Rule_Restock, rapid.Int64()),
		"Reserve": bugs.Do1(m.Rule_Reserve, rapid.SliceOf(rapid.Int64())),
	})
}

var stockSubject = bugs.Define("stock",
	func(p *bugs.Probe) *stockTest { return &stockTest{p, stock{p.Bug, map[int64]int{}}} },
	func(m *stockTest) error {
		m.Rule_Restock(0)
		return m.Rule_Reserve([]int64{0, 0})
	})
