package heldout

import (
	"bytes"
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const gapCapacity = 8

// gapBuffer is an editor's text, with a gap at the cursor. Bug: growing drops the text after the gap.
type gapBuffer struct {
	bug        bool
	data       []byte
	start, end int
}

func (g *gapBuffer) insert(b byte) {
	if g.start == g.end {
		grown := make([]byte, 2*len(g.data))
		copy(grown, g.data)
		if !g.bug {
			copy(grown[g.end+len(g.data):], g.data[g.end:])
		}
		g.data, g.end = grown, g.end+len(g.data)
	}
	g.data[g.start] = b
	g.start++
}

func (g *gapBuffer) left() {
	if g.start > 0 {
		g.start, g.end = g.start-1, g.end-1
		g.data[g.end] = g.data[g.start]
	}
}

func (g *gapBuffer) right() {
	if g.end < len(g.data) {
		g.data[g.start] = g.data[g.end]
		g.start, g.end = g.start+1, g.end+1
	}
}

type gapTest struct {
	*bugs.Probe
	real   gapBuffer
	text   []byte
	cursor int
}

func (m *gapTest) Rule_Insert(b byte) {
	m.Call()
	m.real.insert(b)
	m.text = slices.Insert(m.text, m.cursor, b)
	m.cursor++
}

func (m *gapTest) Pre_Backspace() bool { return m.cursor > 0 }

func (m *gapTest) Rule_Backspace() {
	m.Call()
	m.real.start--
	m.cursor--
	m.text = slices.Delete(m.text, m.cursor, m.cursor+1)
}

func (m *gapTest) Rule_Left() {
	m.Call()
	m.real.left()
	m.cursor = max(m.cursor-1, 0)
}

func (m *gapTest) Rule_Right() {
	m.Call()
	m.real.right()
	m.cursor = min(m.cursor+1, len(m.text))
}

func (m *gapTest) Invariant_Always_Text() error {
	return m.Expect(bytes.Equal(slices.Concat(m.real.data[:m.real.start], m.real.data[m.real.end:]), m.text))
}

func (m *gapTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Insert":    bugs.Do1(m.Rule_Insert, rapid.Byte()),
		"Backspace": bugs.When(m.Pre_Backspace, bugs.Do(m.Rule_Backspace)),
		"Left":      bugs.Do(m.Rule_Left),
		"Right":     bugs.Do(m.Rule_Right),
		"":          bugs.Do(m.Invariant_Always_Text),
	})
}

var gapSubject = bugs.Define("gap",
	func(p *bugs.Probe) *gapTest {
		return &gapTest{Probe: p, real: gapBuffer{p.Bug, make([]byte, gapCapacity), 0, gapCapacity}}
	},
	func(m *gapTest) error {
		for range gapCapacity {
			m.Rule_Insert(1)
		}
		m.Rule_Left()
		m.Rule_Insert(1)
		return m.Invariant_Always_Text()
	})
