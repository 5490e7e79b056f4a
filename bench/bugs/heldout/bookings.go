package heldout

import (
	"cmp"
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

type booking struct {
	Start  int `hegel:"min=0,max=10079"` // the minute of the week
	Length int `hegel:"min=15,max=480"`
}

type period struct{ from, to int }

// room joins bookings that touch. Bug: one that fills a gap exactly swallows the later neighbour.
type room struct {
	bug  bool
	busy []period
}

func (r *room) book(p period) bool {
	i, _ := slices.BinarySearchFunc(r.busy, p.from, func(b period, from int) int { return cmp.Compare(b.from, from) })
	if i > 0 && r.busy[i-1].to > p.from || i < len(r.busy) && r.busy[i].from < p.to {
		return false
	}
	switch before, after := i > 0 && r.busy[i-1].to == p.from, i < len(r.busy) && r.busy[i].from == p.to; {
	case before && after:
		r.busy[i-1].to = r.busy[i].to
		if r.bug {
			r.busy[i-1].to = p.to
		}
		r.busy = slices.Delete(r.busy, i, i+1)
	case before:
		r.busy[i-1].to = p.to
	case after:
		r.busy[i].from = p.from
	default:
		r.busy = slices.Insert(r.busy, i, p)
	}
	return true
}

type bookingsTest struct {
	*bugs.Probe
	real    room
	minutes int
}

func (m *bookingsTest) Rule_Book(b booking) {
	m.Call()
	if m.real.book(period{b.Start, b.Start + b.Length}) {
		m.minutes += b.Length
	}
}

func (m *bookingsTest) Invariant_Always_Total() error {
	total := 0
	for _, p := range m.real.busy {
		total += p.to - p.from
	}
	return m.Expect(total == m.minutes)
}

func (m *bookingsTest) Rapid(t *rapid.T) {
	start, length := rapid.IntRange(0, 10079), rapid.IntRange(15, 480)
	t.Repeat(bugs.Actions{
		"Book": func(t *rapid.T) { m.Rule_Book(booking{start.Draw(t, "start"), length.Draw(t, "length")}) },
		"":     bugs.Do(m.Invariant_Always_Total),
	})
}

var bookingsSubject = bugs.Define("bookings",
	func(p *bugs.Probe) *bookingsTest { return &bookingsTest{Probe: p, real: room{bug: p.Bug}} },
	func(m *bookingsTest) error {
		for _, start := range []int{0, 30, 15} {
			m.Rule_Book(booking{start, 15})
		}
		return m.Invariant_Always_Total()
	})
