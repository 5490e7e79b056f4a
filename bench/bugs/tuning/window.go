package tuning

import (
	"math"
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// maxQueue knows its largest sample. Bug: of equal peaks it keeps one, which leaves with the first.
type maxQueue struct {
	bug            bool
	samples, peaks []float64
}

func (q *maxQueue) push(v float64) {
	n := len(q.peaks)
	for n > 0 && (q.peaks[n-1] < v || q.bug && q.peaks[n-1] == v) {
		n--
	}
	q.samples, q.peaks = append(q.samples, v), append(q.peaks[:n], v)
}

func (q *maxQueue) pop() {
	if q.peaks[0] == q.samples[0] {
		q.peaks = q.peaks[1:]
	}
	q.samples = q.samples[1:]
}

type windowTest struct {
	*bugs.Probe
	real maxQueue
}

func (m *windowTest) Pre_Pop() bool { return len(m.real.samples) > 0 && len(m.real.peaks) > 0 }
func (m *windowTest) Rule_Pop()     { m.Call(); m.real.pop() }

func (m *windowTest) Rule_Push(v float64) {
	m.Call()
	if !math.IsNaN(v) {
		m.real.push(v)
	}
}

func (m *windowTest) Invariant_Always_Max() error {
	q := m.real
	return m.Expect(len(q.samples) == 0 || len(q.peaks) > 0 && q.peaks[0] == slices.Max(q.samples))
}

func (m *windowTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Push": bugs.Do1(m.Rule_Push, rapid.Float64()),
		"Pop":  bugs.When(m.Pre_Pop, bugs.Do(m.Rule_Pop)),
		"":     bugs.Do(m.Invariant_Always_Max),
	})
}

var windowSubject = bugs.Define("window",
	func(p *bugs.Probe) *windowTest { return &windowTest{p, maxQueue{bug: p.Bug}} },
	func(m *windowTest) error {
		m.Rule_Push(0)
		m.Rule_Push(0)
		m.Rule_Pop()
		return m.Invariant_Always_Max()
	})
