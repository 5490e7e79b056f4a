package tuning

import (
	"maps"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// nestedStore has nested transactions. Bug: an inner commit overwrites the outer undo record.
type nestedStore struct {
	bug  bool
	data map[string]int
	undo []map[string]int
}

func (s *nestedStore) begin()                { s.undo = append(s.undo, map[string]int{}) }
func (s *nestedStore) set(key string, v int) { s.remember(key, s.data[key], false); s.data[key] = v }

func (s *nestedStore) remember(key string, old int, overwrite bool) {
	if len(s.undo) == 0 {
		return
	}
	top := s.undo[len(s.undo)-1]
	if _, known := top[key]; !known || overwrite {
		top[key] = old
	}
}

func (s *nestedStore) end(commit bool) {
	top := s.undo[len(s.undo)-1]
	s.undo = s.undo[:len(s.undo)-1]
	for key, old := range top {
		if commit {
			s.remember(key, old, s.bug)
		} else {
			s.data[key] = old
		}
	}
}

type savepointTest struct {
	*bugs.Probe
	real  nestedStore
	model map[string]int
	saved []map[string]int
}

func (m *savepointTest) Rule_Set(k string, v int) { m.Call(); m.real.set(k, v); m.model[k] = v }
func (m *savepointTest) Rule_Get(k string) error {
	m.Call()
	return m.Expect(m.real.data[k] == m.model[k])
}
func (m *savepointTest) Pre_Commit() bool   { return len(m.saved) > 0 }
func (m *savepointTest) Pre_Rollback() bool { return len(m.saved) > 0 }

func (m *savepointTest) Rule_Begin() {
	m.Call()
	m.real.begin()
	m.saved = append(m.saved, maps.Clone(m.model))
}

func (m *savepointTest) Rule_Commit() {
	m.Call()
	m.real.end(true)
	m.saved = m.saved[:len(m.saved)-1]
}

func (m *savepointTest) Rule_Rollback() {
	m.Call()
	m.real.end(false)
	m.model, m.saved = m.saved[len(m.saved)-1], m.saved[:len(m.saved)-1]
}

func (m *savepointTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Set":      bugs.Do2(m.Rule_Set, rapid.String(), rapid.Int()),
		"Get":      bugs.Do1(m.Rule_Get, rapid.String()),
		"Begin":    bugs.Do(m.Rule_Begin),
		"Commit":   bugs.When(m.Pre_Commit, bugs.Do(m.Rule_Commit)),
		"Rollback": bugs.When(m.Pre_Rollback, bugs.Do(m.Rule_Rollback)),
	})
}

var savepointSubject = bugs.Define("savepoint",
	func(p *bugs.Probe) *savepointTest {
		return &savepointTest{Probe: p, real: nestedStore{bug: p.Bug, data: map[string]int{}}, model: map[string]int{}}
	},
	func(m *savepointTest) error {
		for range 2 {
			m.Rule_Begin()
			m.Rule_Set("", 1)
		}
		m.Rule_Commit()
		m.Rule_Rollback()
		return m.Rule_Get("")
	})
