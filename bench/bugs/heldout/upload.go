package heldout

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const partSize = 1 << 16

type byteCount int

var byteCounts = span[byteCount]{0, 1_000_000}

// upload sends a file in parts. Bug: it sizes the last part by a remainder, so a full one is sent empty.
type upload struct {
	bug                     bool
	written, buffered, sent byteCount
}

func (u *upload) write(n byteCount) {
	u.written += n
	for u.buffered += n; u.buffered > partSize; u.buffered -= partSize {
		u.sent += partSize
	}
}

func (u *upload) finish() byteCount {
	if u.bug {
		return u.sent + u.written%partSize
	}
	return u.sent + u.buffered
}

type uploadTest struct {
	*bugs.Probe
	real upload
	size byteCount
}

func (m *uploadTest) Rule_Write(n byteCount) {
	m.Call()
	m.real.write(n)
	m.size += n
}

func (m *uploadTest) Rule_Finish() error {
	m.Call()
	err := m.Expect(m.real.finish() == m.size)
	m.real, m.size = upload{bug: m.Bug}, 0
	return err
}

func (m *uploadTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"Write": bugs.Do1(m.Rule_Write, byteCounts.rapid()), "Finish": bugs.Do(m.Rule_Finish)})
}

var uploadSubject = bugs.Define("upload",
	func(p *bugs.Probe) *uploadTest { return &uploadTest{Probe: p, real: upload{bug: p.Bug}} },
	func(m *uploadTest) error {
		m.Rule_Write(partSize)
		return m.Rule_Finish()
	}, byteCounts.use())
