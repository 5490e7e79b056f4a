package tuning

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// spanSet holds half-open ranges, merged where they meet. Bug: a range that
// exactly fills a gap joins only its left neighbour.
type spanSet struct {
	bug   bool
	spans []span
}

type span struct{ lo, hi int }

func (s *spanSet) add(added span) {
	first := 0
	for first < len(s.spans) && s.spans[first].hi < added.lo {
		first++
	}
	merged, end := added, first
	for ; end < len(s.spans) && s.spans[end].lo <= added.hi; end++ {
		if s.bug && end == first+1 && s.spans[first].hi == added.lo && s.spans[end].lo == added.hi {
			break
		}
		merged = span{min(merged.lo, s.spans[end].lo), max(merged.hi, s.spans[end].hi)}
	}
	s.spans = slices.Replace(s.spans, first, end, merged)
}

type spansTest struct {
	*bugs.Probe
	real spanSet
}

func (m *spansTest) Rule_Add(a, b int) {
	m.Call()
	if a != b {
		m.real.add(span{min(a, b), max(a, b)})
	}
}

func (m *spansTest) Invariant_Always_Apart() error {
	apart := true
	for i := 1; i < len(m.real.spans); i++ {
		apart = apart && m.real.spans[i-1].hi < m.real.spans[i].lo
	}
	return m.Expect(apart)
}

func (m *spansTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Add": bugs.Do2(m.Rule_Add, rapid.Int(), rapid.Int()),
		"":    bugs.Do(m.Invariant_Always_Apart),
	})
}

var spansSubject = bugs.Define("spans",
	func(p *bugs.Probe) *spansTest { return &spansTest{p, spanSet{bug: p.Bug}} },
	func(m *spansTest) error {
		m.Rule_Add(0, 1)
		m.Rule_Add(2, 3)
		m.Rule_Add(1, 2)
		return m.Invariant_Always_Apart()
	})
