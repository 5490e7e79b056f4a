package heldout

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const tableSlots = 32

// probingSet is a hash set with linear probing, which closes the gap that a removal leaves.
// Bug: closing it stops at the end of the table instead of wrapping round.
type probingSet struct {
	bug  bool
	keys [tableSlots]uint64
	used [tableSlots]bool
}

func (s *probingSet) find(key uint64) int {
	i := int(key * 0x9e3779b97f4a7c15 >> 59)
	for s.used[i] && s.keys[i] != key {
		i = (i + 1) % tableSlots
	}
	return i
}

func (s *probingSet) add(key uint64) {
	i := s.find(key)
	s.keys[i], s.used[i] = key, true
}

func (s *probingSet) remove(key uint64) {
	i := s.find(key)
	if !s.used[i] {
		return
	}
	s.used[i] = false
	for i++; s.used[i%tableSlots] && (i < tableSlots || !s.bug); i++ {
		s.used[i%tableSlots] = false
		s.add(s.keys[i%tableSlots])
	}
}

type probingTest struct {
	*bugs.Probe
	real  probingSet
	model map[uint64]bool
}

func (m *probingTest) Pre_Add() bool { return len(m.model) < tableSlots*3/4 }

func (m *probingTest) Rule_Add(key uint64) {
	m.Call()
	m.real.add(key)
	m.model[key] = true
}

func (m *probingTest) Rule_Remove(key uint64) {
	m.Call()
	m.real.remove(key)
	delete(m.model, key)
}

func (m *probingTest) Invariant_Always_Found() error {
	found := true
	for key := range m.model {
		found = found && m.real.used[m.real.find(key)]
	}
	return m.Expect(found)
}

func (m *probingTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Add":    bugs.When(m.Pre_Add, bugs.Do1(m.Rule_Add, rapid.Uint64())),
		"Remove": bugs.Do1(m.Rule_Remove, rapid.Uint64()),
		"":       bugs.Do(m.Invariant_Always_Found),
	})
}

var probingSubject = bugs.Define("probing",
	func(p *bugs.Probe) *probingTest { return &probingTest{p, probingSet{bug: p.Bug}, map[uint64]bool{}} },
	func(m *probingTest) error {
		m.Rule_Add(21) // both hash to the last slot
		m.Rule_Add(55)
		m.Rule_Remove(21)
		return m.Invariant_Always_Found()
	})
