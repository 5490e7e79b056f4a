package heldout

import (
	"strings"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// comment builds an XML comment, which may not hold two hyphens in a row.
// Bug: it parts them in one pass, which leaves two of three together.
type comment struct {
	bug   bool
	lines []string
}

func (c *comment) render() string {
	text := strings.ReplaceAll(strings.Join(c.lines, "\n"), "--", "- -")
	if !c.bug {
		text = strings.ReplaceAll(text, "--", "- -")
	}
	return text
}

type commentTest struct {
	*bugs.Probe
	real comment
}

func (m *commentTest) Rule_AddLine(line string) {
	m.Call()
	m.real.lines = append(m.real.lines, line)
}

func (m *commentTest) Rule_Flush() error {
	m.Call()
	text := m.real.render()
	m.real.lines = nil
	return m.Expect(!strings.Contains(text, "--"))
}

func (m *commentTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"AddLine": bugs.Do1(m.Rule_AddLine, rapid.String()), "Flush": bugs.Do(m.Rule_Flush)})
}

var commentSubject = bugs.Define("comment",
	func(p *bugs.Probe) *commentTest { return &commentTest{p, comment{bug: p.Bug}} },
	func(m *commentTest) error {
		m.Rule_AddLine("---")
		return m.Rule_Flush()
	})
