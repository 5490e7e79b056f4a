package heldout

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

type (
	client int
	millis int
)

var (
	clients   = span[client]{0, 2}
	durations = span[millis]{1, 60_000}
)

// lease is a lock that expires. Bug: it can still be renewed at the very instant of its expiry.
type lease struct {
	bug         bool
	holder      client
	now, expiry millis
}

func (l *lease) acquire(c client, ttl millis) bool {
	if l.now < l.expiry {
		return false
	}
	l.holder, l.expiry = c, l.now+ttl
	return true
}

func (l *lease) renew(c client, ttl millis) bool {
	if c != l.holder || l.now > l.expiry || l.now == l.expiry && !l.bug {
		return false
	}
	l.expiry = l.now + ttl
	return true
}

type leaseTest struct {
	*bugs.Probe
	real lease
	left [3]millis // by client
}

func (m *leaseTest) Rule_Acquire(c client, ttl millis) error {
	m.Call()
	free := m.left == [3]millis{}
	if free {
		m.left[c] = ttl
	}
	return m.Expect(m.real.acquire(c, ttl) == free)
}

func (m *leaseTest) Rule_Renew(c client, ttl millis) error {
	m.Call()
	held := m.left[c] > 0
	if held {
		m.left[c] = ttl
	}
	return m.Expect(m.real.renew(c, ttl) == held)
}

func (m *leaseTest) Rule_Wait(d millis) {
	m.Call()
	m.real.now += d
	for c := range m.left {
		m.left[c] = max(m.left[c]-d, 0)
	}
}

func (m *leaseTest) Rapid(t *rapid.T) {
	c, d := clients.rapid(), durations.rapid()
	t.Repeat(bugs.Actions{
		"Acquire": bugs.Do2(m.Rule_Acquire, c, d),
		"Renew":   bugs.Do2(m.Rule_Renew, c, d),
		"Wait":    bugs.Do1(m.Rule_Wait, d),
	})
}

var leaseSubject = bugs.Define("lease",
	func(p *bugs.Probe) *leaseTest { return &leaseTest{Probe: p, real: lease{bug: p.Bug, holder: -1}} },
	func(m *leaseTest) error {
		_ = m.Rule_Acquire(0, 1)
		m.Rule_Wait(1)
		return m.Rule_Renew(0, 1)
	}, clients.use(), durations.use())
