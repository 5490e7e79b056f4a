package tuning

import (
	"strings"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// journal keeps one entry per line, escaping line breaks. Bug: backslashes are
// not escaped, so a backslash and an n read back as a line break.
type journal struct {
	bug  bool
	text string
}

var (
	escapeAll      = strings.NewReplacer("\n", `\n`, `\`, `\\`)
	escapeBreaks   = strings.NewReplacer("\n", `\n`)
	unescapeAll    = strings.NewReplacer(`\n`, "\n", `\\`, `\`)
	unescapeBreaks = strings.NewReplacer(`\n`, "\n")
)

func (j *journal) write(entry string) {
	escape := escapeAll
	if j.bug {
		escape = escapeBreaks
	}
	j.text += escape.Replace(entry) + "\n"
}

func (j *journal) read() (entry string) {
	entry, j.text, _ = strings.Cut(j.text, "\n")
	if j.bug {
		return unescapeBreaks.Replace(entry)
	}
	return unescapeAll.Replace(entry)
}

type escapeTest struct {
	*bugs.Probe
	real  journal
	model []string
}

func (m *escapeTest) Rule_Write(s string) { m.Call(); m.real.write(s); m.model = append(m.model, s) }
func (m *escapeTest) Pre_Read() bool      { return len(m.model) > 0 }

func (m *escapeTest) Rule_Read() error {
	m.Call()
	want := m.model[0]
	m.model = m.model[1:]
	return m.Expect(m.real.read() == want)
}

func (m *escapeTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Write": bugs.Do1(m.Rule_Write, rapid.String()),
		"Read":  bugs.When(m.Pre_Read, bugs.Do(m.Rule_Read)),
	})
}

var escapeSubject = bugs.Define("escape",
	func(p *bugs.Probe) *escapeTest { return &escapeTest{Probe: p, real: journal{bug: p.Bug}} },
	func(m *escapeTest) error {
		m.Rule_Write(`\n`)
		return m.Rule_Read()
	})
