package heldout

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// peeker iterates over a queue with one item of lookahead. Bug: a rewind keeps the item looked at.
type peeker struct {
	bug    bool
	items  []int
	at     int
	ahead  int
	peeked bool
}

func (p *peeker) peek() (int, bool) {
	if !p.peeked && p.at < len(p.items) {
		p.ahead, p.peeked = p.items[p.at], true
		p.at++
	}
	return p.ahead, p.peeked
}

func (p *peeker) next() (int, bool) {
	v, ok := p.peek()
	p.peeked = false
	return v, ok
}

func (p *peeker) rewind() { p.at, p.peeked = 0, p.peeked && p.bug }

type peekTest struct {
	*bugs.Probe
	real peeker
	at   int
}

func (m *peekTest) check(v int, ok bool) error {
	return m.Expect(ok == (m.at < len(m.real.items)) && (!ok || v == m.real.items[m.at]))
}

func (m *peekTest) Rule_Append(v int) {
	m.Call()
	m.real.items = append(m.real.items, v)
}

func (m *peekTest) Rule_Peek() error {
	m.Call()
	return m.check(m.real.peek())
}

func (m *peekTest) Rule_Next() error {
	m.Call()
	err := m.check(m.real.next())
	m.at = min(m.at+1, len(m.real.items))
	return err
}

func (m *peekTest) Rule_Rewind() {
	m.Call()
	m.real.rewind()
	m.at = 0
}

func (m *peekTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Append": bugs.Do1(m.Rule_Append, rapid.Int()),
		"Peek":   bugs.Do(m.Rule_Peek),
		"Next":   bugs.Do(m.Rule_Next),
		"Rewind": bugs.Do(m.Rule_Rewind),
	})
}

var peekSubject = bugs.Define("peek",
	func(p *bugs.Probe) *peekTest { return &peekTest{Probe: p, real: peeker{bug: p.Bug}} },
	func(m *peekTest) error {
		m.Rule_Append(0)
		_ = m.Rule_Peek()
		m.Rule_Rewind()
		_ = m.Rule_Next()
		return m.Rule_Next()
	})
