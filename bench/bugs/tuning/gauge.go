package tuning

import (
	"math"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// gauge saturates at its limits. Bug: it subtracts by adding the negation, which the least int32 lacks.
type gauge struct {
	bug   bool
	level int32
}

func (g *gauge) add(n int32) {
	switch sum := g.level + n; {
	case n > 0 && sum < g.level:
		g.level = math.MaxInt32
	case n < 0 && sum > g.level:
		g.level = math.MinInt32
	default:
		g.level = sum
	}
}

func (g *gauge) sub(n int32) {
	if n == math.MinInt32 && !g.bug {
		g.add(1)
		n++
	}
	g.add(-n)
}

type gaugeTest struct {
	*bugs.Probe
	real  gauge
	model int64
}

func (m *gaugeTest) Rule_Add(n int32) error { m.Call(); m.real.add(n); return m.movedBy(int64(n)) }
func (m *gaugeTest) Rule_Sub(n int32) error { m.Call(); m.real.sub(n); return m.movedBy(-int64(n)) }

func (m *gaugeTest) movedBy(n int64) error {
	m.model = min(max(m.model+n, math.MinInt32), math.MaxInt32)
	return m.Expect(int64(m.real.level) == m.model)
}

func (m *gaugeTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Add": bugs.Do1(m.Rule_Add, rapid.Int32()),
		"Sub": bugs.Do1(m.Rule_Sub, rapid.Int32()),
	})
}

var gaugeSubject = bugs.Define("gauge",
	func(p *bugs.Probe) *gaugeTest { return &gaugeTest{Probe: p, real: gauge{bug: p.Bug}} },
	func(m *gaugeTest) error { return m.Rule_Sub(math.MinInt32) })
