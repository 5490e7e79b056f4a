package tuning

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// growingSet moves its keys to a new table bit by bit once it outgrows the old.
// Bug: remove overlooks the keys that have not moved yet.
type growingSet struct {
	bug        bool
	capacity   int
	table, old []int
}

func (s *growingSet) has(key int) bool {
	return slices.Contains(s.table, key) || slices.Contains(s.old, key)
}

func (s *growingSet) add(key int) {
	if s.has(key) {
		return
	}
	if len(s.table) >= s.capacity && len(s.old) == 0 {
		s.old, s.table, s.capacity = s.table, nil, 2*s.capacity
	}
	moved := min(4, len(s.old))
	s.table, s.old = append(append(s.table, s.old[:moved]...), key), s.old[moved:]
}

func (s *growingSet) remove(key int) {
	isKey := func(k int) bool { return k == key }
	s.table = slices.DeleteFunc(s.table, isKey)
	if !s.bug {
		s.old = slices.DeleteFunc(s.old, isKey)
	}
}

type rehashTest struct {
	*bugs.Probe
	real  growingSet
	model map[int]bool
}

func (m *rehashTest) Rule_Add(k int)       { m.Call(); m.real.add(k); m.model[k] = true }
func (m *rehashTest) Rule_Remove(k int)    { m.Call(); m.real.remove(k); delete(m.model, k) }
func (m *rehashTest) Rule_Has(k int) error { m.Call(); return m.Expect(m.real.has(k) == m.model[k]) }

func (m *rehashTest) Invariant_Always_Len() error {
	return m.Expect(len(m.real.table)+len(m.real.old) == len(m.model))
}

func (m *rehashTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Add":    bugs.Do1(m.Rule_Add, rapid.Int()),
		"Remove": bugs.Do1(m.Rule_Remove, rapid.Int()),
		"Has":    bugs.Do1(m.Rule_Has, rapid.Int()),
		"":       bugs.Do(m.Invariant_Always_Len),
	})
}

var rehashSubject = bugs.Define("rehash",
	func(p *bugs.Probe) *rehashTest {
		return &rehashTest{p, growingSet{bug: p.Bug, capacity: 12}, map[int]bool{}}
	},
	func(m *rehashTest) error {
		for k := range 13 {
			m.Rule_Add(k)
		}
		m.Rule_Remove(11)
		return m.Invariant_Always_Len()
	})
