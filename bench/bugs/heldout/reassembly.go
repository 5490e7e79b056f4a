package heldout

import (
	"maps"
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const streamLength = 4096

type segment struct {
	Offset int `hegel:"min=0,max=4095"`
	Length int `hegel:"min=1,max=512"`
}

// reassembler orders the segments of a stream. Bug: a waiting segment is replaced by a shorter copy.
type reassembler struct {
	bug     bool
	next    int
	waiting map[int]int // from start to end
}

func (r *reassembler) receive(s segment) {
	if end := s.Offset + s.Length; r.bug || end > r.waiting[s.Offset] {
		r.waiting[s.Offset] = end
	}
	for _, start := range slices.Sorted(maps.Keys(r.waiting)) {
		if start <= r.next {
			r.next = max(r.next, r.waiting[start])
			delete(r.waiting, start)
		}
	}
}

type reassemblyTest struct {
	*bugs.Probe
	real     reassembler
	received []bool
}

func (m *reassemblyTest) Rule_Receive(s segment) {
	m.Call()
	m.real.receive(s)
	for i := range s.Length {
		m.received[s.Offset+i] = true
	}
}

func (m *reassemblyTest) Rule_Acknowledge() error {
	m.Call()
	return m.Expect(m.real.next == slices.Index(m.received, false))
}

func (m *reassemblyTest) Rapid(t *rapid.T) {
	offset, length := rapid.IntRange(0, streamLength-1), rapid.IntRange(1, 512)
	t.Repeat(bugs.Actions{
		"Receive":     func(t *rapid.T) { m.Rule_Receive(segment{offset.Draw(t, "offset"), length.Draw(t, "length")}) },
		"Acknowledge": bugs.Do(m.Rule_Acknowledge),
	})
}

var reassemblySubject = bugs.Define("reassembly",
	func(p *bugs.Probe) *reassemblyTest {
		return &reassemblyTest{p, reassembler{bug: p.Bug, waiting: map[int]int{}}, make([]bool, streamLength+512)}
	},
	func(m *reassemblyTest) error {
		m.Rule_Receive(segment{1, 2})
		m.Rule_Receive(segment{1, 1})
		m.Rule_Receive(segment{0, 1})
		return m.Rule_Acknowledge()
	})
