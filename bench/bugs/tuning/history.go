package tuning

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// document keeps ten undo steps and knows whether it is saved. Bug: dropping
// the oldest step does not move the mark of the last save.
type document struct {
	bug          bool
	depth, saved int
}

func (d *document) edit() {
	if d.saved > d.depth {
		d.saved = -1
	}
	switch {
	case d.depth < 10:
		d.depth++
	case !d.bug:
		d.saved--
	}
}

func (d *document) undo() bool {
	if d.depth == 0 {
		return false
	}
	d.depth--
	return true
}

type historyTest struct {
	*bugs.Probe
	real         document
	versions     []int
	edits, saved int
}

func (m *historyTest) version() int { return m.versions[len(m.versions)-1] }
func (m *historyTest) Rule_Save()   { m.Call(); m.real.saved, m.saved = m.real.depth, m.version() }

func (m *historyTest) Rule_Edit() {
	m.Call()
	m.real.edit()
	m.edits++
	m.versions = append(m.versions, m.edits)
}

func (m *historyTest) Rule_Undo() {
	m.Call()
	if m.real.undo() {
		m.versions = m.versions[:len(m.versions)-1]
	}
}

func (m *historyTest) Invariant_Always_Saved() error {
	return m.Expect((m.real.saved == m.real.depth) == (m.saved == m.version()))
}

func (m *historyTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Edit": bugs.Do(m.Rule_Edit),
		"Undo": bugs.Do(m.Rule_Undo),
		"Save": bugs.Do(m.Rule_Save),
		"":     bugs.Do(m.Invariant_Always_Saved),
	})
}

var historySubject = bugs.Define("history",
	func(p *bugs.Probe) *historyTest {
		return &historyTest{Probe: p, real: document{bug: p.Bug}, versions: []int{0}}
	},
	func(m *historyTest) error {
		for range 10 {
			m.Rule_Edit()
		}
		m.Rule_Save()
		m.Rule_Edit()
		return m.Invariant_Always_Saved()
	})
