package heldout

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const replayWidth = 32

// replayFilter accepts each recent packet number once.
// Bug: a jump of exactly the window's width shifts by nothing, and keeps the old marks.
type replayFilter struct {
	bug   bool
	top   int
	marks uint32
}

func (f *replayFilter) accept(n int) bool {
	if jump := n - f.top; jump > 0 {
		if f.bug && jump == replayWidth {
			jump = 0
		}
		f.top, f.marks = n, f.marks<<jump|1
		return true
	}
	mark := uint32(1) << (f.top - n)
	fresh := mark&^f.marks != 0
	f.marks |= mark
	return fresh
}

type replayTest struct {
	*bugs.Probe
	real replayFilter
	seen map[int]bool
	top  int
}

// Rule_Receive numbers a packet from the newest, as a network that loses and reorders would.
func (m *replayTest) Rule_Receive(ahead int8) error {
	m.Call()
	n := m.top + int(ahead)
	want := !m.seen[n] && n > m.top-replayWidth
	m.seen[n], m.top = true, max(m.top, n)
	return m.Expect(m.real.accept(n) == want)
}

func (m *replayTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"Receive": bugs.Do1(m.Rule_Receive, rapid.Int8())})
}

var replaySubject = bugs.Define("replay",
	func(p *bugs.Probe) *replayTest {
		return &replayTest{Probe: p, real: replayFilter{bug: p.Bug}, seen: map[int]bool{}}
	},
	func(m *replayTest) error {
		_ = m.Rule_Receive(-1)
		_ = m.Rule_Receive(replayWidth)
		return m.Rule_Receive(-1)
	})
