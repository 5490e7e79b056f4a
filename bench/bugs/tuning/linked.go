package tuning

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// linkedQueue is a singly linked queue. Bug: taking the last node leaves the tail pointing at it.
type linkedQueue struct {
	bug        bool
	head, tail *link
}

type link struct {
	value int
	next  *link
}

func (q *linkedQueue) put(v int) {
	node := &link{value: v}
	if q.tail == nil {
		q.head = node
	} else {
		q.tail.next = node
	}
	q.tail = node
}

func (q *linkedQueue) take() (v int, ok bool) {
	if q.head == nil {
		return 0, false
	}
	v, q.head = q.head.value, q.head.next
	if q.head == nil && !q.bug {
		q.tail = nil
	}
	return v, true
}

type linkedTest struct {
	*bugs.Probe
	real  linkedQueue
	model []int
}

func (m *linkedTest) Rule_Put(v int) { m.Call(); m.real.put(v); m.model = append(m.model, v) }

func (m *linkedTest) Rule_Take() error {
	m.Call()
	got, ok := m.real.take()
	if len(m.model) == 0 {
		return m.Expect(!ok)
	}
	want := m.model[0]
	m.model = m.model[1:]
	return m.Expect(ok && got == want)
}

func (m *linkedTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Put":  bugs.Do1(m.Rule_Put, rapid.Int()),
		"Take": bugs.Do(m.Rule_Take),
	})
}

var linkedSubject = bugs.Define("linked",
	func(p *bugs.Probe) *linkedTest { return &linkedTest{Probe: p, real: linkedQueue{bug: p.Bug}} },
	func(m *linkedTest) error {
		m.Rule_Put(0)
		_ = m.Rule_Take()
		m.Rule_Put(0)
		return m.Rule_Take()
	})
