package tuning

import (
	"encoding/binary"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// packedQueue stores numbers in 1, 2, 4 or 8 bytes after a width byte. Bug: 65536 is given two.
type packedQueue struct {
	bug  bool
	data []byte
}

func (q *packedQueue) push(v uint64) {
	width := 8
	switch {
	case v < 1<<8:
		width = 1
	case v < 1<<16, v == 1<<16 && q.bug:
		width = 2
	case v < 1<<32:
		width = 4
	}
	end := len(q.data) + 1 + width
	q.data = binary.LittleEndian.AppendUint64(append(q.data, byte(width)), v)[:end]
}

func (q *packedQueue) pop() uint64 {
	var word [8]byte
	width := copy(word[:q.data[0]], q.data[1:])
	q.data = q.data[1+width:]
	return binary.LittleEndian.Uint64(word[:])
}

type varintTest struct {
	*bugs.Probe
	real  packedQueue
	model []uint64
}

func (m *varintTest) Rule_Push(v uint64) { m.Call(); m.real.push(v); m.model = append(m.model, v) }
func (m *varintTest) Pre_Pop() bool      { return len(m.model) > 0 }

func (m *varintTest) Rule_Pop() error {
	m.Call()
	want := m.model[0]
	m.model = m.model[1:]
	return m.Expect(m.real.pop() == want)
}

func (m *varintTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Push": bugs.Do1(m.Rule_Push, rapid.Uint64()),
		"Pop":  bugs.When(m.Pre_Pop, bugs.Do(m.Rule_Pop)),
	})
}

var varintSubject = bugs.Define("varint",
	func(p *bugs.Probe) *varintTest { return &varintTest{Probe: p, real: packedQueue{bug: p.Bug}} },
	func(m *varintTest) error {
		m.Rule_Push(1 << 16)
		return m.Rule_Pop()
	})
