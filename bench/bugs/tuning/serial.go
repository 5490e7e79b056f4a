package tuning

import (
	"errors"
	"math"
	"math/bits"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// receiver puts packets in order. Bug: sequence numbers compare without wrapping.
type receiver struct {
	bug   bool
	next  uint32
	early map[uint32]bool
}

func (r *receiver) receive(sequence uint32) (delivered int) {
	if int32(sequence-r.next) < 0 || r.bug && sequence < r.next {
		return 0
	}
	for r.early[sequence] = true; r.early[r.next]; r.next++ {
		delete(r.early, r.next)
		delivered++
	}
	return delivered
}

type serialTest struct {
	*bugs.Probe
	real    receiver
	arrived uint8 // a bit for each packet in the window
}

func (m *serialTest) Setup(first uint32) { m.real = receiver{m.Bug, first, map[uint32]bool{}} }

func (m *serialTest) Rule_Receive(ahead int) error {
	m.Call()
	m.arrived |= 1 << ahead
	want := bits.TrailingZeros8(^m.arrived)
	m.arrived >>= want
	return m.Expect(m.real.receive(m.real.next+uint32(ahead)) == want)
}

func (m *serialTest) Rapid(t *rapid.T) {
	m.Setup(rapid.Uint32().Draw(t, "first"))
	t.Repeat(bugs.Actions{"Receive": bugs.Do1(m.Rule_Receive, rapid.IntRange(0, 7))})
}

var serialSubject = bugs.Define("serial",
	func(p *bugs.Probe) *serialTest { return &serialTest{Probe: p} },
	func(m *serialTest) error {
		m.Setup(math.MaxUint32)
		return errors.Join(m.Rule_Receive(1), m.Rule_Receive(0))
	},
	hegel.Use(gen.Range(0, 7)))
