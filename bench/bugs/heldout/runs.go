package heldout

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const longestRun = 15

// bitRuns is a stack of bits, as runs with a four-bit length. Bug: a full run grows, and wraps to nothing.
type bitRuns struct {
	bug  bool
	runs []byte // the bit, above the length
}

func (b *bitRuns) push(set bool) {
	var bit byte
	if set {
		bit = 1 << 4
	}
	last := len(b.runs) - 1
	if last < 0 || b.runs[last]&^longestRun != bit || b.runs[last]&longestRun == longestRun && !b.bug {
		b.runs = append(b.runs, bit|1)
		return
	}
	b.runs[last] = bit | (b.runs[last]+1)&longestRun
}

func (b *bitRuns) bits() (all []bool) {
	for _, run := range b.runs {
		all = append(all, slices.Repeat([]bool{run > longestRun}, int(run&longestRun))...)
	}
	return all
}

type runsTest struct {
	*bugs.Probe
	real  bitRuns
	model []bool
}

func (m *runsTest) Rule_Push(bit bool) {
	m.Call()
	m.real.push(bit)
	m.model = append(m.model, bit)
}

func (m *runsTest) Rule_Decode() error {
	m.Call()
	return m.Expect(slices.Equal(m.real.bits(), m.model))
}

func (m *runsTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"Push": bugs.Do1(m.Rule_Push, rapid.Bool()), "Decode": bugs.Do(m.Rule_Decode)})
}

var runsSubject = bugs.Define("runs",
	func(p *bugs.Probe) *runsTest { return &runsTest{Probe: p, real: bitRuns{bug: p.Bug}} },
	func(m *runsTest) error {
		for range longestRun + 1 {
			m.Rule_Push(false)
		}
		return m.Rule_Decode()
	})
