package tuning

import (
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// slab hands out slots under handles that go stale when freed. Bug: a handle
// has two bits for its generation, so a stale one comes back to life.
type slab struct {
	bug         bool
	generations []int // odd while in use
	free        []int
}

type slabHandle struct{ slot, generation int }

func (s *slab) alloc() slabHandle {
	if len(s.free) == 0 {
		s.free, s.generations = append(s.free, len(s.generations)), append(s.generations, 0)
	}
	slot := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	s.generations[slot]++
	return slabHandle{slot, s.generations[slot]}
}

func (s *slab) release(h slabHandle) bool {
	age := s.generations[h.slot] - h.generation
	if s.bug {
		age %= 2 * 4
	}
	if age == 0 {
		s.generations[h.slot]++
		s.free = append(s.free, h.slot)
	}
	return age == 0
}

type slabTest struct {
	*bugs.Probe
	Handles hegel.Pool[slabHandle]
	real    slab
	live    map[slabHandle]bool
}

func (m *slabTest) Rule_Alloc() slabHandle {
	m.Call()
	h := m.real.alloc()
	m.live[h] = true
	return h
}

func (m *slabTest) Rule_Free(h slabHandle) error {
	m.Call()
	want := m.live[h]
	delete(m.live, h)
	return m.Expect(m.real.release(h) == want)
}

func (m *slabTest) Rapid(t *rapid.T) {
	var handles []slabHandle
	t.Repeat(bugs.Actions{
		"Alloc": func(*rapid.T) { handles = append(handles, m.Rule_Alloc()) },
		"Free": bugs.When(func() bool { return len(handles) > 0 }, func(t *rapid.T) {
			bugs.Must(t, m.Rule_Free(rapid.SampledFrom(handles).Draw(t, "handle")))
		}),
	})
}

var slabSubject = bugs.Define("slab",
	func(p *bugs.Probe) *slabTest {
		return &slabTest{Probe: p, real: slab{bug: p.Bug}, live: map[slabHandle]bool{}}
	},
	func(m *slabTest) error {
		first := m.Rule_Alloc()
		for h, i := first, 0; i < 4; i++ {
			_ = m.Rule_Free(h)
			h = m.Rule_Alloc()
		}
		return m.Rule_Free(first)
	})
