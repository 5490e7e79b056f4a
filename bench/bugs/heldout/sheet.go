package heldout

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

type cell int

var cells = span[cell]{0, 25}

// sheet has cells that hold a number or refer to another, and caches their values.
// Bug: a change clears the cache of the cells that refer to it, but not of those that refer to them.
type sheet struct {
	bug            bool
	numbers, cache map[cell]int
	refers         map[cell]cell
}

func (s *sheet) value(c cell) int {
	if _, ok := s.cache[c]; !ok {
		s.cache[c] = s.numbers[c]
		if source, ok := s.refers[c]; ok {
			s.cache[c] = s.value(source)
		}
	}
	return s.cache[c]
}

func (s *sheet) changed(c cell) {
	delete(s.cache, c)
	for dependent, source := range s.refers {
		if source == c && s.bug {
			delete(s.cache, dependent)
		} else if source == c {
			s.changed(dependent)
		}
	}
}

type sheetTest struct {
	*bugs.Probe
	real sheet
}

// chain returns c and the cells that it leads to.
func (m *sheetTest) chain(c cell) (all []cell) {
	for ok := true; ok; c, ok = m.real.refers[c] {
		all = append(all, c)
	}
	return all
}

func (m *sheetTest) Rule_Set(c cell, n int) {
	m.Call()
	m.real.numbers[c] = n
	delete(m.real.refers, c)
	m.real.changed(c)
}

func (m *sheetTest) Pre_Refer(c, source cell) bool { return !slices.Contains(m.chain(source), c) }

func (m *sheetTest) Rule_Refer(c, source cell) {
	m.Call()
	m.real.refers[c] = source
	m.real.changed(c)
}

func (m *sheetTest) Rule_Value(c cell) error {
	m.Call()
	chain := m.chain(c)
	return m.Expect(m.real.value(c) == m.real.numbers[chain[len(chain)-1]])
}

func (m *sheetTest) Rapid(t *rapid.T) {
	anyCell := cells.rapid()
	t.Repeat(bugs.Actions{
		"Set": bugs.Do2(m.Rule_Set, anyCell, rapid.Int()),
		"Refer": func(t *rapid.T) {
			c, source := anyCell.Draw(t, "cell"), anyCell.Draw(t, "source")
			if !m.Pre_Refer(c, source) {
				t.SkipNow()
			}
			m.Rule_Refer(c, source)
		},
		"Value": bugs.Do1(m.Rule_Value, anyCell),
	})
}

var sheetSubject = bugs.Define("sheet",
	func(p *bugs.Probe) *sheetTest {
		return &sheetTest{p, sheet{p.Bug, map[cell]int{}, map[cell]int{}, map[cell]cell{}}}
	},
	func(m *sheetTest) error {
		m.Rule_Refer(1, 0)
		m.Rule_Refer(2, 1)
		_ = m.Rule_Value(2)
		m.Rule_Set(0, 1)
		return m.Rule_Value(2)
	}, cells.use())
