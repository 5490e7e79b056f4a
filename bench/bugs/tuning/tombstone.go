package tuning

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// probingSet is a hash set with linear probing. Bug: remove leaves no tombstone.
type probingSet struct {
	bug   bool
	slots [64]struct {
		key        int
		live, used bool
	}
}

// find returns the slot of key, or else the first one that can take it.
func (s *probingSet) find(key int) (slot int, found bool) {
	slot = -1
	for n := range len(s.slots) {
		i := (key + n) & 63
		if s.slots[i].live && s.slots[i].key == key {
			return i, true
		}
		if !s.slots[i].live && slot < 0 {
			slot = i
		}
		if !s.slots[i].used {
			break
		}
	}
	return slot, false
}

func (s *probingSet) add(key int) {
	i, _ := s.find(key)
	s.slots[i].key, s.slots[i].live, s.slots[i].used = key, true, true
}

func (s *probingSet) remove(key int) {
	if i, found := s.find(key); found {
		s.slots[i].live, s.slots[i].used = false, !s.bug
	}
}

type tombstoneTest struct {
	*bugs.Probe
	real  probingSet
	model map[int]bool
}

func (m *tombstoneTest) Pre_Add() bool     { return len(m.model) < 48 }
func (m *tombstoneTest) Rule_Add(k int)    { m.Call(); m.real.add(k); m.model[k] = true }
func (m *tombstoneTest) Rule_Remove(k int) { m.Call(); m.real.remove(k); delete(m.model, k) }

func (m *tombstoneTest) Rule_Has(k int) error {
	m.Call()
	_, found := m.real.find(k)
	return m.Expect(found == m.model[k])
}

func (m *tombstoneTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Add":    bugs.When(m.Pre_Add, bugs.Do1(m.Rule_Add, rapid.Int())),
		"Remove": bugs.Do1(m.Rule_Remove, rapid.Int()),
		"Has":    bugs.Do1(m.Rule_Has, rapid.Int()),
	})
}

var tombstoneSubject = bugs.Define("tombstone",
	func(p *bugs.Probe) *tombstoneTest {
		return &tombstoneTest{p, probingSet{bug: p.Bug}, map[int]bool{}}
	},
	func(m *tombstoneTest) error {
		m.Rule_Add(0)
		m.Rule_Add(64)
		m.Rule_Remove(0)
		return m.Rule_Has(64)
	})
