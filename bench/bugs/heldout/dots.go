package heldout

import (
	"strings"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// dotWriter doubles a dot that starts a line, as a mail body needs.
// Bug: it looks for the line break only within the same write.
type dotWriter struct {
	bug bool
	out []byte
}

func (w *dotWriter) write(text string) {
	for i := range len(text) {
		starts := len(w.out) == 0 || w.out[len(w.out)-1] == '\n' && (i > 0 || !w.bug)
		if starts && text[i] == '.' {
			w.out = append(w.out, '.')
		}
		w.out = append(w.out, text[i])
	}
}

type dotsTest struct {
	*bugs.Probe
	real dotWriter
	body string
}

func (m *dotsTest) Rule_Write(text string) {
	m.Call()
	m.real.write(text)
	m.body += text
}

func (m *dotsTest) Rule_WriteLine(text string) {
	m.Call()
	m.real.write(text + "\r\n")
	m.body += text + "\r\n"
}

func (m *dotsTest) Rule_Finish() error {
	m.Call()
	got, want := string(m.real.out), strings.ReplaceAll("\n"+m.body, "\n.", "\n..")[1:]
	m.real.out, m.body = nil, ""
	return m.Expect(got == want)
}

func (m *dotsTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Write":     bugs.Do1(m.Rule_Write, rapid.String()),
		"WriteLine": bugs.Do1(m.Rule_WriteLine, rapid.String()),
		"Finish":    bugs.Do(m.Rule_Finish),
	})
}

var dotsSubject = bugs.Define("dots",
	func(p *bugs.Probe) *dotsTest { return &dotsTest{Probe: p, real: dotWriter{bug: p.Bug}} },
	func(m *dotsTest) error {
		m.Rule_WriteLine("")
		m.Rule_Write(".")
		return m.Rule_Finish()
	})
