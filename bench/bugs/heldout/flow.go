package heldout

import (
	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const initialWindow = 65_535

// flow is a stream's send window. Bug: new settings cannot take it below zero, so a debt is forgiven.
type flow struct {
	bug             bool
	initial, window int
}

func (f *flow) send(n int) int {
	n = max(0, min(n, f.window))
	f.window -= n
	return n
}

func (f *flow) settle(initial int) {
	f.window, f.initial = f.window+initial-f.initial, initial
	if f.bug {
		f.window = max(f.window, 0)
	}
}

type flowTest struct {
	*bugs.Probe
	real                   flow
	initial, granted, sent int
}

func (m *flowTest) Rule_Send(n uint16) error {
	m.Call()
	want := min(int(n), max(0, m.initial+m.granted-m.sent))
	m.sent += want
	return m.Expect(m.real.send(int(n)) == want)
}

func (m *flowTest) Rule_Grant(n uint16) {
	m.Call()
	m.real.window += int(n)
	m.granted += int(n)
}

func (m *flowTest) Rule_Settings(initial uint16) {
	m.Call()
	m.real.settle(int(initial))
	m.initial = int(initial)
}

func (m *flowTest) Rapid(t *rapid.T) {
	n := rapid.Uint16()
	t.Repeat(bugs.Actions{
		"Send":     bugs.Do1(m.Rule_Send, n),
		"Grant":    bugs.Do1(m.Rule_Grant, n),
		"Settings": bugs.Do1(m.Rule_Settings, n),
	})
}

var flowSubject = bugs.Define("flow",
	func(p *bugs.Probe) *flowTest {
		return &flowTest{Probe: p, real: flow{p.Bug, initialWindow, initialWindow}, initial: initialWindow}
	},
	func(m *flowTest) error {
		_ = m.Rule_Send(1)
		m.Rule_Settings(0)
		m.Rule_Grant(1)
		return m.Rule_Send(1)
	})
