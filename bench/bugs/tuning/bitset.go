package tuning

import (
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs"
	"github.com/hegel/hegel/gen"
	"pgregory.net/rapid"
)

// bitset flips ranges a word at a time. Bug: a range that ends with its word flips none of that word.
type bitset struct {
	bug   bool
	words [16]uint64
}

func (s *bitset) flip(lo, hi int) {
	for lo < hi {
		word := lo / 64
		end := min(hi-64*word, 64)
		if s.bug && hi == 64*(word+1) {
			return
		}
		s.words[word] ^= (1<<end - 1) &^ (1<<(lo%64) - 1)
		lo = 64 * (word + 1)
	}
}

type bitsetTest struct {
	*bugs.Probe
	real  bitset
	flips []span
}

func (m *bitsetTest) Rule_Flip(a, b int) {
	m.Call()
	m.real.flip(min(a, b), max(a, b))
	m.flips = append(m.flips, span{min(a, b), max(a, b)})
}

func (m *bitsetTest) Rule_Get(i int) error {
	m.Call()
	var want uint64
	for _, flip := range m.flips {
		if flip.lo <= i && i < flip.hi {
			want ^= 1
		}
	}
	return m.Expect(m.real.words[i/64]>>(i%64)&1 == want)
}

func (m *bitsetTest) Rapid(t *rapid.T) {
	index := rapid.IntRange(0, 999)
	t.Repeat(bugs.Actions{
		"Flip": bugs.Do2(m.Rule_Flip, index, index),
		"Get":  bugs.Do1(m.Rule_Get, index),
	})
}

var bitsetSubject = bugs.Define("bitset",
	func(p *bugs.Probe) *bitsetTest { return &bitsetTest{Probe: p, real: bitset{bug: p.Bug}} },
	func(m *bitsetTest) error {
		m.Rule_Flip(0, 64)
		return m.Rule_Get(0)
	},
	hegel.Use(gen.Range(0, 999)))
