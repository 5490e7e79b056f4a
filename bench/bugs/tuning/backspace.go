package tuning

import (
	"strings"
	"unicode/utf8"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// inputLine is a line being typed. Bug: backspace takes a rune to have three bytes at most.
type inputLine struct {
	bug  bool
	text []byte
}

func (l *inputLine) backspace() {
	_, size := utf8.DecodeLastRune(l.text)
	if l.bug {
		size = min(size, 3)
	}
	l.text = l.text[:len(l.text)-size]
}

type backspaceTest struct {
	*bugs.Probe
	real  inputLine
	model []rune
}

func (m *backspaceTest) Rule_Type(s string) {
	m.Call()
	s = strings.ToValidUTF8(s, "")
	m.real.text, m.model = append(m.real.text, s...), append(m.model, []rune(s)...)
}

func (m *backspaceTest) Rule_Backspace() error {
	m.Call()
	m.real.backspace()
	m.model = m.model[:max(0, len(m.model)-1)]
	return m.Expect(string(m.real.text) == string(m.model))
}

func (m *backspaceTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Type":      bugs.Do1(m.Rule_Type, rapid.String()),
		"Backspace": bugs.Do(m.Rule_Backspace),
	})
}

var backspaceSubject = bugs.Define("backspace",
	func(p *bugs.Probe) *backspaceTest { return &backspaceTest{Probe: p, real: inputLine{bug: p.Bug}} },
	func(m *backspaceTest) error {
		m.Rule_Type("\U00010000")
		return m.Rule_Backspace()
	})
