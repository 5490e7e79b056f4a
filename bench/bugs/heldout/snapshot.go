package heldout

import (
	"maps"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// settings shares its map with a snapshot until the next write. Bug: a restore does not mark it shared.
type settings struct {
	bug            bool
	current, saved map[string]int
	shared         bool
}

func (s *settings) set(key string, v int) {
	if s.shared {
		s.current, s.shared = maps.Clone(s.current), false
	}
	s.current[key] = v
}

func (s *settings) save() { s.saved, s.shared = s.current, true }

func (s *settings) restore() { s.current, s.shared = s.saved, s.shared || !s.bug }

type snapshotTest struct {
	*bugs.Probe
	real           settings
	current, saved map[string]int
}

func (m *snapshotTest) Rule_Set(key string, v int) {
	m.Call()
	m.real.set(key, v)
	m.current[key] = v
}

func (m *snapshotTest) Rule_Save() {
	m.Call()
	m.real.save()
	m.saved = maps.Clone(m.current)
}

func (m *snapshotTest) Pre_Restore() bool { return m.saved != nil }

func (m *snapshotTest) Rule_Restore() {
	m.Call()
	m.real.restore()
	m.current = maps.Clone(m.saved)
}

func (m *snapshotTest) Invariant_Always_Equal() error {
	return m.Expect(maps.Equal(m.real.current, m.current))
}

func (m *snapshotTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Set":     bugs.Do2(m.Rule_Set, rapid.String(), rapid.Int()),
		"Save":    bugs.Do(m.Rule_Save),
		"Restore": bugs.When(m.Pre_Restore, bugs.Do(m.Rule_Restore)),
		"":        bugs.Do(m.Invariant_Always_Equal),
	})
}

var snapshotSubject = bugs.Define("snapshot",
	func(p *bugs.Probe) *snapshotTest {
		return &snapshotTest{Probe: p, real: settings{bug: p.Bug, current: map[string]int{}}, current: map[string]int{}}
	},
	func(m *snapshotTest) error {
		m.Rule_Save()
		for range 2 {
			m.Rule_Set("", 0)
			m.Rule_Restore()
		}
		return m.Invariant_Always_Equal()
	})
