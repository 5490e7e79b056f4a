package tuning

import (
	"slices"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// batcher sends records in batches of up to 16. Bug: the record that finds the batch full is dropped.
type batcher struct {
	bug           bool
	pending, sent []int
}

func (b *batcher) write(record int) {
	if len(b.pending) == 16 {
		b.flush()
		if b.bug {
			return
		}
	}
	b.pending = append(b.pending, record)
}

func (b *batcher) flush() { b.sent, b.pending = append(b.sent, b.pending...), b.pending[:0] }

type batchTest struct {
	*bugs.Probe
	real    batcher
	written []int
}

func (m *batchTest) Rule_Write(v int) { m.Call(); m.real.write(v); m.written = append(m.written, v) }

func (m *batchTest) Rule_Flush() error {
	m.Call()
	m.real.flush()
	return m.Expect(slices.Equal(m.real.sent, m.written))
}

func (m *batchTest) Rapid(t *rapid.T) {
	t.Repeat(bugs.Actions{
		"Write": bugs.Do1(m.Rule_Write, rapid.Int()),
		"Flush": bugs.Do(m.Rule_Flush),
	})
}

var batchSubject = bugs.Define("batch",
	func(p *bugs.Probe) *batchTest { return &batchTest{Probe: p, real: batcher{bug: p.Bug}} },
	func(m *batchTest) error {
		for range 17 {
			m.Rule_Write(0)
		}
		return m.Rule_Flush()
	})
