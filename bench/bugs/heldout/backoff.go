package heldout

import (
	"math"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const (
	firstDelay   = 100 // milliseconds
	longestDelay = 60_000
)

// backoff doubles a delay with each failure. Bug: the doubling overflows before it is capped.
type backoff struct {
	bug   bool
	delay uint16
}

func (b *backoff) fail() {
	doubled := 2 * int(b.delay)
	if b.bug {
		doubled = int(2 * b.delay)
	}
	b.delay = uint16(min(doubled, longestDelay))
}

type backoffTest struct {
	*bugs.Probe
	real     backoff
	failures int
}

func (m *backoffTest) Rule_Fail() {
	m.Call()
	m.real.fail()
	m.failures++
}

func (m *backoffTest) Rule_Succeed() {
	m.Call()
	m.real.delay, m.failures = firstDelay, 0
}

func (m *backoffTest) Rule_Delay() error {
	m.Call()
	return m.Expect(float64(m.real.delay) == min(math.Ldexp(firstDelay, m.failures), longestDelay))
}

func (m *backoffTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{"Fail": bugs.Do(m.Rule_Fail), "Succeed": bugs.Do(m.Rule_Succeed), "Delay": bugs.Do(m.Rule_Delay)})
}

var backoffSubject = bugs.Define("backoff",
	func(p *bugs.Probe) *backoffTest { return &backoffTest{Probe: p, real: backoff{p.Bug, firstDelay}} },
	func(m *backoffTest) error {
		for range 10 {
			m.Rule_Fail()
		}
		return m.Rule_Delay()
	})
