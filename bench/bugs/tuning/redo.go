package tuning

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// editor has undo and redo. Bug: an edit keeps the redo stack.
type editor struct {
	bug          bool
	done, undone []rune
}

func (e *editor) insert(r rune) {
	e.done = append(e.done, r)
	if !e.bug {
		e.undone = nil
	}
}

func moveLast(from, to *[]rune) {
	if last := len(*from) - 1; last >= 0 {
		*from, *to = (*from)[:last], append(*to, (*from)[last])
	}
}

type redoTest struct {
	*bugs.Probe
	real  editor
	typed []rune
	shown int
}

func (m *redoTest) Rule_Undo() {
	m.Call()
	moveLast(&m.real.done, &m.real.undone)
	m.shown = max(m.shown-1, 0)
}

func (m *redoTest) Rule_Redo() {
	m.Call()
	moveLast(&m.real.undone, &m.real.done)
	m.shown = min(m.shown+1, len(m.typed))
}

func (m *redoTest) Rule_Insert(r rune) {
	m.Call()
	m.real.insert(r)
	m.typed, m.shown = append(m.typed[:m.shown], r), m.shown+1
}

func (m *redoTest) Invariant_Always_Text() error {
	return m.Expect(slices.Equal(m.real.done, m.typed[:m.shown]))
}

func (m *redoTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Insert": bugs.Do1(m.Rule_Insert, rapid.Int32()),
		"Undo":   bugs.Do(m.Rule_Undo),
		"Redo":   bugs.Do(m.Rule_Redo),
		"":       bugs.Do(m.Invariant_Always_Text),
	})
}

var redoSubject = bugs.Define("redo",
	func(p *bugs.Probe) *redoTest { return &redoTest{Probe: p, real: editor{bug: p.Bug}} },
	func(m *redoTest) error {
		m.Rule_Insert('a')
		m.Rule_Undo()
		m.Rule_Insert('a')
		m.Rule_Redo()
		return m.Invariant_Always_Text()
	})
