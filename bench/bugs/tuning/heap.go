package tuning

import (
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// minHeap is a binary heap. Bug: the element that fills a removed place is never sifted up.
type minHeap struct {
	bug   bool
	items []int
}

func (h *minHeap) push(v int) { h.items = append(h.items, v); h.up(len(h.items) - 1) }

func (h *minHeap) remove(i int) {
	last := len(h.items) - 1
	h.items[i] = h.items[last]
	h.items = h.items[:last]
	if i < last && !h.bug {
		h.up(i)
	}
	for child := 2*i + 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h.items[child+1] < h.items[child] {
			child++
		}
		if h.items[i] <= h.items[child] {
			return
		}
		h.items[i], h.items[child] = h.items[child], h.items[i]
	}
}

func (h *minHeap) up(i int) {
	for ; h.items[i] < h.items[(i-1)/2]; i = (i - 1) / 2 {
		h.items[i], h.items[(i-1)/2] = h.items[(i-1)/2], h.items[i]
	}
}

type heapTest struct {
	*bugs.Probe
	real minHeap
}

func (m *heapTest) Rule_Push(v int)  { m.Call(); m.real.push(v) }
func (m *heapTest) Pre_Pop() bool    { return len(m.real.items) > 0 }
func (m *heapTest) Rule_Pop()        { m.Call(); m.real.remove(0) }
func (m *heapTest) Pre_Remove() bool { return m.Pre_Pop() }
func (m *heapTest) Gen_Remove(t *hegel.T) int {
	return hegel.Draw(t, gen.Range(0, len(m.real.items)-1))
}
func (m *heapTest) Rule_Remove(i int) { m.Call(); m.real.remove(i) }

func (m *heapTest) Invariant_Always_Ordered() error {
	ordered := true
	for i, v := range m.real.items {
		ordered = ordered && m.real.items[(i-1)/2] <= v
	}
	return m.Expect(ordered)
}

func (m *heapTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Push": bugs.Do1(m.Rule_Push, rapid.Int()),
		"Pop":  bugs.When(m.Pre_Pop, bugs.Do(m.Rule_Pop)),
		"Remove": bugs.When(m.Pre_Remove, func(t *rapid.T) {
			m.Rule_Remove(rapid.IntRange(0, len(m.real.items)-1).Draw(t, "i"))
		}),
		"": bugs.Do(m.Invariant_Always_Ordered),
	})
}

var heapSubject = bugs.Define("heap",
	func(p *bugs.Probe) *heapTest { return &heapTest{p, minHeap{bug: p.Bug}} },
	func(m *heapTest) error {
		for _, v := range []int{0, 1, 0, 1, 1, 0} {
			m.Rule_Push(v)
		}
		m.Rule_Remove(3)
		return m.Invariant_Always_Ordered()
	})
