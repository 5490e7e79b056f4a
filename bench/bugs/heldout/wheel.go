package heldout

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

const wheelSlots = 60

type ticks int

var delays = span[ticks]{1, 500}

// wheel is a timing wheel. Bug: a delay of whole turns waits one turn more.
type wheel struct {
	bug   bool
	hand  int
	slots [wheelSlots][]int // the turns that each timer has left
}

func (w *wheel) schedule(delay int) {
	slot, turns := &w.slots[(w.hand+delay)%wheelSlots], (delay-1)/wheelSlots
	if w.bug {
		turns = delay / wheelSlots
	}
	*slot = append(*slot, turns)
}

func (w *wheel) advance(n int) (fired int) {
	for range n {
		w.hand = (w.hand + 1) % wheelSlots
		var left []int
		for _, turns := range w.slots[w.hand] {
			if turns == 0 {
				fired++
			} else {
				left = append(left, turns-1)
			}
		}
		w.slots[w.hand] = left
	}
	return fired
}

type wheelTest struct {
	*bugs.Probe
	real wheel
	now  ticks
	due  []ticks
}

func (m *wheelTest) Rule_Schedule(delay ticks) {
	m.Call()
	m.real.schedule(int(delay))
	m.due = append(m.due, m.now+delay)
}

func (m *wheelTest) Rule_Advance(n ticks) error {
	m.Call()
	m.now += n
	before := len(m.due)
	m.due = slices.DeleteFunc(m.due, func(at ticks) bool { return at <= m.now })
	return m.Expect(m.real.advance(int(n)) == before-len(m.due))
}

func (m *wheelTest) Rapid(t *rapid.T) {
	n := delays.rapid()
	t.Repeat(bugs.Actions{"Schedule": bugs.Do1(m.Rule_Schedule, n), "Advance": bugs.Do1(m.Rule_Advance, n)})
}

var wheelSubject = bugs.Define("wheel",
	func(p *bugs.Probe) *wheelTest { return &wheelTest{Probe: p, real: wheel{bug: p.Bug}} },
	func(m *wheelTest) error {
		m.Rule_Schedule(wheelSlots)
		return m.Rule_Advance(wheelSlots)
	}, delays.use())
