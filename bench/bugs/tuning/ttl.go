package tuning

import (
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// leases are held for some seconds. Bug: one is still held at the very second that it ends.
type leases struct {
	bug  bool
	now  int
	ends map[string]int
}

func (l *leases) held(name string) bool {
	end, ok := l.ends[name]
	return ok && (l.now < end || l.bug && l.now == end)
}

type ttlTest struct {
	*bugs.Probe
	real leases
	left map[string]int
}

func (m *ttlTest) Rule_Held(name string) error {
	m.Call()
	return m.Expect(m.real.held(name) == (m.left[name] > 0))
}

func (m *ttlTest) Rule_Grant(name string, seconds int) {
	m.Call()
	m.real.ends[name], m.left[name] = m.real.now+seconds, seconds
}

func (m *ttlTest) Rule_Wait(seconds int) {
	m.Call()
	m.real.now += seconds
	for name := range m.left {
		m.left[name] -= seconds
	}
}

func (m *ttlTest) Rapid(t *rapid.T) {
	seconds := rapid.IntRange(1, 3600)
	t.Repeat(bugs.Actions{
		"Grant": bugs.Do2(m.Rule_Grant, rapid.String(), seconds),
		"Held":  bugs.Do1(m.Rule_Held, rapid.String()),
		"Wait":  bugs.Do1(m.Rule_Wait, seconds),
	})
}

var ttlSubject = bugs.Define("ttl",
	func(p *bugs.Probe) *ttlTest {
		return &ttlTest{p, leases{bug: p.Bug, ends: map[string]int{}}, map[string]int{}}
	},
	func(m *ttlTest) error {
		m.Rule_Grant("", 1)
		m.Rule_Wait(1)
		return m.Rule_Held("")
	},
	hegel.Use(gen.Range(1, 3600)))
