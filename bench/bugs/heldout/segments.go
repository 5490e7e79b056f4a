package heldout

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// segmentLog writes to numbered files. Bug: on reopening it goes on with the last by name, 9 before 10.
type segmentLog struct {
	bug    bool
	files  [][]byte // from number 1
	active int
}

func (l *segmentLog) rotate() {
	l.files = append(l.files, nil)
	l.active = len(l.files)
}

func (l *segmentLog) reopen() {
	l.active = 1
	for n := 2; n <= len(l.files); n++ {
		if !l.bug || strconv.Itoa(n) > strconv.Itoa(l.active) {
			l.active = n
		}
	}
}

type segmentsTest struct {
	*bugs.Probe
	real  segmentLog
	model []byte
}

func (m *segmentsTest) Rule_Append(record []byte) {
	m.Call()
	file := &m.real.files[m.real.active-1]
	*file = append(*file, record...)
	m.model = append(m.model, record...)
}

func (m *segmentsTest) Rule_Rotate() {
	m.Call()
	m.real.rotate()
}

func (m *segmentsTest) Rule_Reopen() {
	m.Call()
	m.real.reopen()
}

func (m *segmentsTest) Invariant_Always_Ordered() error {
	return m.Expect(bytes.Equal(slices.Concat(m.real.files...), m.model))
}

func (m *segmentsTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Append": bugs.Do1(m.Rule_Append, rapid.SliceOf(rapid.Byte())),
		"Rotate": bugs.Do(m.Rule_Rotate),
		"Reopen": bugs.Do(m.Rule_Reopen),
		"":       bugs.Do(m.Invariant_Always_Ordered),
	})
}

var segmentsSubject = bugs.Define("segments",
	func(p *bugs.Probe) *segmentsTest {
		return &segmentsTest{Probe: p, real: segmentLog{p.Bug, [][]byte{nil}, 1}}
	},
	func(m *segmentsTest) error {
		for range 9 {
			m.Rule_Rotate()
		}
		m.Rule_Append([]byte{0})
		m.Rule_Reopen()
		m.Rule_Append([]byte{1})
		return m.Invariant_Always_Ordered()
	})
