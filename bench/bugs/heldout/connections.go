package heldout

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// connections lends a limited number of connections, and queues those who ask for more.
// Bug: when a broken one is discarded, no waiter is given its place.
type connections struct {
	bug                        bool
	limit, idle, lent, waiting int
}

func (c *connections) acquire() {
	c.waiting++
	c.serve()
}

func (c *connections) serve() {
	if c.waiting > 0 && c.lent < c.limit {
		c.waiting, c.lent, c.idle = c.waiting-1, c.lent+1, max(c.idle-1, 0)
	}
}

func (c *connections) release(broken bool) {
	c.lent--
	if !broken {
		c.idle++
	} else if c.bug {
		return
	}
	c.serve()
}

type connectionsTest struct {
	*bugs.Probe
	Limit   int `hegel:"min=2,max=16"`
	real    connections
	clients int
}

func (m *connectionsTest) Setup() { m.real = connections{bug: m.Bug, limit: m.Limit} }

func (m *connectionsTest) Rule_Acquire() {
	m.Call()
	m.real.acquire()
	m.clients++
}

func (m *connectionsTest) Pre_Release() bool { return m.clients > 0 }

func (m *connectionsTest) Rule_Release(broken bool) {
	m.Call()
	m.real.release(broken)
	m.clients--
}

func (m *connectionsTest) Invariant_Always_Served() error {
	return m.Expect(m.real.lent == min(m.clients, m.Limit) && m.real.lent+m.real.idle <= m.Limit)
}

func (m *connectionsTest) Rapid(t *rapid.T) {
	m.Limit = rapid.IntRange(2, 16).Draw(t, "limit")
	m.Setup()
	t.Repeat(bugs.Actions{
		"Acquire": bugs.Do(m.Rule_Acquire),
		"Release": bugs.When(m.Pre_Release, bugs.Do1(m.Rule_Release, rapid.Bool())),
		"":        bugs.Do(m.Invariant_Always_Served),
	})
}

var connectionsSubject = bugs.Define("connections",
	func(p *bugs.Probe) *connectionsTest { return &connectionsTest{Probe: p} },
	func(m *connectionsTest) error {
		m.Limit = 2
		m.Setup()
		for range 3 {
			m.Rule_Acquire()
		}
		m.Rule_Release(true)
		return m.Invariant_Always_Served()
	})
