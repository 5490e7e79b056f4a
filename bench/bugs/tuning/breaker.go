package tuning

import (
	"errors"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// breaker opens after three failures in a row and closes on a trial's success.
// Bug: closing keeps the old count, so one more failure opens it again.
type breaker struct {
	bug, open, trial bool
	failures         int
}

func (b *breaker) coolDown() { b.open, b.trial = false, b.open || b.trial }

func (b *breaker) call(succeeds bool) (allowed bool) {
	switch {
	case b.open:
		return false
	case !succeeds:
		b.failures++
		b.open = b.failures >= 3
	case !b.trial || !b.bug:
		b.failures = 0
	}
	b.trial = false
	return true
}

type breakerTest struct {
	*bugs.Probe
	real   breaker
	inARow int
	cooled bool
}

func (m *breakerTest) Rule_CoolDown() { m.Call(); m.real.coolDown(); m.cooled = true }

func (m *breakerTest) Rule_Call(succeeds bool) error {
	m.Call()
	want := m.inARow < 3 || m.cooled
	if m.inARow++; want && succeeds {
		m.inARow = 0
	}
	m.cooled = false
	return m.Expect(m.real.call(succeeds) == want)
}

func (m *breakerTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Call":     bugs.Do1(m.Rule_Call, rapid.Bool()),
		"CoolDown": bugs.Do(m.Rule_CoolDown),
	})
}

var breakerSubject = bugs.Define("breaker",
	func(p *bugs.Probe) *breakerTest { return &breakerTest{Probe: p, real: breaker{bug: p.Bug}} },
	func(m *breakerTest) error {
		for range 3 {
			_ = m.Rule_Call(false)
		}
		m.Rule_CoolDown()
		return errors.Join(m.Rule_Call(true), m.Rule_Call(false), m.Rule_Call(false))
	})
