package tuning

import (
	"bytes"
	"errors"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// lineCounter counts the CRLF pairs of a stream. Bug: it misses one split between chunks.
type lineCounter struct {
	bug, afterCR bool
	lines        int
}

func (c *lineCounter) feed(chunk []byte) {
	c.afterCR = c.afterCR && !c.bug
	for _, b := range chunk {
		if c.afterCR && b == '\n' {
			c.lines++
		}
		c.afterCR = b == '\r'
	}
}

type crlfTest struct {
	*bugs.Probe
	real   lineCounter
	stream []byte
}

func (m *crlfTest) Rule_Feed(chunk []byte) error {
	m.Call()
	m.real.feed(chunk)
	m.stream = append(m.stream, chunk...)
	return m.Expect(m.real.lines == bytes.Count(m.stream, []byte("\r\n")))
}

func (m *crlfTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"Feed": bugs.Do1(m.Rule_Feed, rapid.SliceOf(rapid.Byte()))})
}

var crlfSubject = bugs.Define("crlf",
	func(p *bugs.Probe) *crlfTest { return &crlfTest{Probe: p, real: lineCounter{bug: p.Bug}} },
	func(m *crlfTest) error { return errors.Join(m.Rule_Feed([]byte("\r")), m.Rule_Feed([]byte("\n"))) })
