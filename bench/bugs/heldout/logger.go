package heldout

import (
	"slices"
	"strings"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// logger carries fields. Bug: children append to their parent's slice, so siblings may share its spare room.
type logger struct {
	bug    bool
	fields []string
}

func (l logger) with(field string) logger {
	if !l.bug {
		l.fields = slices.Clip(l.fields)
	}
	l.fields = append(l.fields, field)
	return l
}

type loggerTest struct {
	*bugs.Probe
	real  []logger
	lines []string
}

func (m *loggerTest) pick(t *hegel.T) int { return hegel.Draw(t, gen.Range(0, len(m.real)-1)) }

func (m *loggerTest) Gen_With(t *hegel.T) (int, string) {
	return m.pick(t), hegel.Draw(t, gen.Of[string]())
}

func (m *loggerTest) Rule_With(parent int, field string) {
	m.Call()
	m.real = append(m.real, m.real[parent].with(field))
	m.lines = append(m.lines, m.lines[parent]+field)
}

func (m *loggerTest) Gen_Log(t *hegel.T) int { return m.pick(t) }

func (m *loggerTest) Rule_Log(i int) error {
	m.Call()
	return m.Expect(strings.Join(m.real[i].fields, "") == m.lines[i])
}

func (m *loggerTest) Rapid(t *rapid.T) {
	pick := func(t *rapid.T) int { return rapid.IntRange(0, len(m.real)-1).Draw(t, "logger") }
	t.Repeat(bugs.Actions{
		"With": func(t *rapid.T) { m.Rule_With(pick(t), rapid.String().Draw(t, "field")) },
		"Log":  func(t *rapid.T) { bugs.Must(t, m.Rule_Log(pick(t))) },
	})
}

var loggerSubject = bugs.Define("logger",
	func(p *bugs.Probe) *loggerTest { return &loggerTest{p, []logger{{bug: p.Bug}}, []string{""}} },
	func(m *loggerTest) error {
		for parent := range 4 { // the third field is the first to leave room
			m.Rule_With(parent, "")
		}
		m.Rule_With(3, "a")
		return m.Rule_Log(4)
	})
