package heldout

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const chunkSize = 8

// chunkedSet is a sorted set in chunks, which split on the way to an insertion.
// Bug: after a split, a key equal to the separator goes left, and is then held twice.
type chunkedSet struct {
	bug    bool
	chunks [][]int
}

func (s *chunkedSet) chunkOf(key int) int {
	i := len(s.chunks) - 1
	for i > 0 && key < s.chunks[i][0] {
		i--
	}
	return i
}

func (s *chunkedSet) add(key int) bool {
	i := s.chunkOf(key)
	if full := s.chunks[i]; len(full) == chunkSize {
		right := slices.Clone(full[chunkSize/2:])
		s.chunks[i] = full[:chunkSize/2]
		s.chunks = slices.Insert(s.chunks, i+1, right)
		if key > right[0] || key == right[0] && !s.bug {
			i++
		}
	}
	at, found := slices.BinarySearch(s.chunks[i], key)
	if !found {
		s.chunks[i] = slices.Insert(s.chunks[i], at, key)
	}
	return !found
}

func (s *chunkedSet) remove(key int) bool {
	i := s.chunkOf(key)
	at, found := slices.BinarySearch(s.chunks[i], key)
	if found {
		s.chunks[i] = slices.Delete(s.chunks[i], at, at+1)
	}
	if len(s.chunks[i]) == 0 && len(s.chunks) > 1 {
		s.chunks = slices.Delete(s.chunks, i, i+1)
	}
	return found
}

type chunksTest struct {
	*bugs.Probe
	real  chunkedSet
	model map[int]bool
}

func (m *chunksTest) Rule_Add(key int) error {
	m.Call()
	had := m.model[key]
	m.model[key] = true
	return m.Expect(m.real.add(key) != had)
}

func (m *chunksTest) Rule_Remove(key int) error {
	m.Call()
	had := m.model[key]
	delete(m.model, key)
	return m.Expect(m.real.remove(key) == had)
}

func (m *chunksTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"Add": bugs.Do1(m.Rule_Add, rapid.Int()), "Remove": bugs.Do1(m.Rule_Remove, rapid.Int())})
}

var chunksSubject = bugs.Define("chunks",
	func(p *bugs.Probe) *chunksTest {
		return &chunksTest{p, chunkedSet{p.Bug, [][]int{nil}}, map[int]bool{}}
	},
	func(m *chunksTest) error {
		for key := range chunkSize {
			_ = m.Rule_Add(key)
		}
		return m.Rule_Add(chunkSize / 2)
	})
