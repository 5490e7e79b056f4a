package tuning

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// cursorSet is a sorted set whose cursor survives writes. Bug: removing the
// key that the cursor just returned makes it skip one.
type cursorSet struct {
	bug       bool
	keys      []int
	pos, last int
	started   bool
}

func (s *cursorSet) add(key int) {
	if i, found := slices.BinarySearch(s.keys, key); !found {
		s.keys = slices.Insert(s.keys, i, key)
		if s.started && key <= s.last {
			s.pos++
		}
	}
}

func (s *cursorSet) remove(key int) {
	if i, found := slices.BinarySearch(s.keys, key); found {
		s.keys = slices.Delete(s.keys, i, i+1)
		if s.started && (key < s.last || key == s.last && !s.bug) {
			s.pos--
		}
	}
}

func (s *cursorSet) rewind() { s.pos, s.started = 0, false }

func (s *cursorSet) next() (int, bool) {
	if s.pos >= len(s.keys) {
		return 0, false
	}
	s.last, s.started = s.keys[s.pos], true
	s.pos++
	return s.last, true
}

type cursorTest struct {
	*bugs.Probe
	real  cursorSet
	model map[int]bool
	last  *int
}

func (m *cursorTest) Rule_Add(k int)    { m.Call(); m.real.add(k); m.model[k] = true }
func (m *cursorTest) Rule_Remove(k int) { m.Call(); m.real.remove(k); delete(m.model, k) }
func (m *cursorTest) Rule_Rewind()      { m.Call(); m.real.rewind(); m.last = nil }

func (m *cursorTest) Rule_Next() error {
	m.Call()
	want, more := 0, false
	for k := range m.model {
		if (m.last == nil || k > *m.last) && (!more || k < want) {
			want, more = k, true
		}
	}
	if more {
		m.last = &want
	}
	got, ok := m.real.next()
	return m.Expect(got == want && ok == more)
}

func (m *cursorTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Add":    bugs.Do1(m.Rule_Add, rapid.Int()),
		"Remove": bugs.Do1(m.Rule_Remove, rapid.Int()),
		"Rewind": bugs.Do(m.Rule_Rewind),
		"Next":   bugs.Do(m.Rule_Next),
	})
}

var cursorSubject = bugs.Define("cursor",
	func(p *bugs.Probe) *cursorTest {
		return &cursorTest{Probe: p, real: cursorSet{bug: p.Bug}, model: map[int]bool{}}
	},
	func(m *cursorTest) error {
		m.Rule_Add(0)
		m.Rule_Add(1)
		_ = m.Rule_Next()
		m.Rule_Remove(0)
		return m.Rule_Next()
	})
