package heldout

import (
	"maps"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// lsm is a log-structured set, in which false is a tombstone.
// Bug: merging the newest two runs drops tombstones, though older runs remain.
type lsm struct {
	bug    bool
	memory map[uint32]bool
	runs   []map[uint32]bool // oldest first
}

func (l *lsm) has(key uint32) bool {
	present, known := l.memory[key]
	for i := len(l.runs) - 1; i >= 0 && !known; i-- {
		present, known = l.runs[i][key]
	}
	return present
}

func (l *lsm) flush() {
	if len(l.memory) > 0 {
		l.runs, l.memory = append(l.runs, l.memory), map[uint32]bool{}
	}
}

func (l *lsm) compact() {
	n := len(l.runs)
	if n < 2 {
		return
	}
	maps.Copy(l.runs[n-2], l.runs[n-1])
	if n == 2 || l.bug {
		maps.DeleteFunc(l.runs[n-2], func(_ uint32, present bool) bool { return !present })
	}
	l.runs = l.runs[:n-1]
}

type lsmTest struct {
	*bugs.Probe
	real  lsm
	model map[uint32]bool
}

func (m *lsmTest) Rule_Put(key uint32) {
	m.Call()
	m.real.memory[key], m.model[key] = true, true
}

func (m *lsmTest) Rule_Delete(key uint32) {
	m.Call()
	m.real.memory[key], m.model[key] = false, false
}

func (m *lsmTest) Rule_Has(key uint32) error {
	m.Call()
	return m.Expect(m.real.has(key) == m.model[key])
}

func (m *lsmTest) Rule_Flush() {
	m.Call()
	m.real.flush()
}

func (m *lsmTest) Rule_Compact() {
	m.Call()
	m.real.compact()
}

func (m *lsmTest) Rapid(t *rapid.T) {
	key := rapid.Uint32()
	t.Repeat(bugs.Actions{
		"Put":     bugs.Do1(m.Rule_Put, key),
		"Delete":  bugs.Do1(m.Rule_Delete, key),
		"Has":     bugs.Do1(m.Rule_Has, key),
		"Flush":   bugs.Do(m.Rule_Flush),
		"Compact": bugs.Do(m.Rule_Compact),
	})
}

var lsmSubject = bugs.Define("lsm",
	func(p *bugs.Probe) *lsmTest {
		return &lsmTest{p, lsm{bug: p.Bug, memory: map[uint32]bool{}}, map[uint32]bool{}}
	},
	func(m *lsmTest) error {
		m.Rule_Put(0)
		m.Rule_Flush()
		for range 2 {
			m.Rule_Delete(0)
			m.Rule_Flush()
		}
		m.Rule_Compact()
		return m.Rule_Has(0)
	})
