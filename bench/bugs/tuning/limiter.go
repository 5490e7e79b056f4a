package tuning

import (
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// limiter earns a token every 100 ms, up to five. Bug: a refill discards the part of a token earned.
type limiter struct {
	bug              bool
	tokens, refilled int
}

func (l *limiter) allow(now int) bool {
	earned := (now - l.refilled) / 100
	l.tokens, l.refilled = min(5, l.tokens+earned), l.refilled+100*earned
	if l.tokens == 5 || l.bug && earned > 0 {
		l.refilled = now
	}
	if l.tokens == 0 {
		return false
	}
	l.tokens--
	return true
}

type limiterTest struct {
	*bugs.Probe
	real        limiter
	now, credit int
}

func (m *limiterTest) Rule_Wait(ms int) { m.Call(); m.now, m.credit = m.now+ms, min(500, m.credit+ms) }

func (m *limiterTest) Rule_Allow() error {
	m.Call()
	want := m.credit >= 100
	if want {
		m.credit -= 100
	}
	return m.Expect(m.real.allow(m.now) == want)
}

func (m *limiterTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Wait":  bugs.Do1(m.Rule_Wait, rapid.IntRange(0, 1000)),
		"Allow": bugs.Do(m.Rule_Allow),
	})
}

var limiterSubject = bugs.Define("limiter",
	func(p *bugs.Probe) *limiterTest { return &limiterTest{Probe: p, real: limiter{bug: p.Bug}} },
	func(m *limiterTest) error {
		m.Rule_Wait(101)
		_ = m.Rule_Allow()
		m.Rule_Wait(99)
		return m.Rule_Allow()
	},
	hegel.Use(gen.Range(0, 1000)))
