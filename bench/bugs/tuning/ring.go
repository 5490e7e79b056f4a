package tuning

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// ring is a queue that doubles when full. Bug: growing forgets the wrap-around.
type ring struct {
	bug        bool
	buf        []int
	head, size int
}

func (r *ring) at(i int) int { return r.buf[(r.head+i)%len(r.buf)] }

func (r *ring) push(v int) {
	if r.size == len(r.buf) {
		grown := make([]int, 2*r.size)
		n := copy(grown, r.buf[r.head:])
		if !r.bug {
			copy(grown[n:], r.buf[:r.head])
		}
		r.buf, r.head = grown, 0
	}
	r.buf[(r.head+r.size)%len(r.buf)] = v
	r.size++
}

func (r *ring) pop() { r.head, r.size = (r.head+1)%len(r.buf), r.size-1 }

type ringTest struct {
	*bugs.Probe
	real  ring
	model []int
}

func (m *ringTest) Rule_Push(v int) { m.Call(); m.real.push(v); m.model = append(m.model, v) }
func (m *ringTest) Pre_Pop() bool   { return len(m.model) > 0 }
func (m *ringTest) Rule_Pop()       { m.Call(); m.real.pop(); m.model = m.model[1:] }

func (m *ringTest) Invariant_Always_Contents() error {
	same := m.real.size == len(m.model)
	for i, v := range m.model {
		same = same && m.real.at(i) == v
	}
	return m.Expect(same)
}

func (m *ringTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Push": bugs.Do1(m.Rule_Push, rapid.Int()),
		"Pop":  bugs.When(m.Pre_Pop, bugs.Do(m.Rule_Pop)),
		"":     bugs.Do(m.Invariant_Always_Contents),
	})
}

var ringSubject = bugs.Define("ring",
	func(p *bugs.Probe) *ringTest { return &ringTest{Probe: p, real: ring{bug: p.Bug, buf: make([]int, 8)}} },
	func(m *ringTest) error {
		m.Rule_Push(0)
		m.Rule_Pop()
		for range 9 {
			m.Rule_Push(1)
		}
		return m.Invariant_Always_Contents()
	})
