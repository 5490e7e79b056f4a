package engine

import (
	"math"
	"testing"
)

// benchmarkDraw makes calls of two draws each, in cases of 50 calls.
func benchmarkDraw(b *testing.B, draw func(*Source)) {
	s := NewSource(0)
	for i := range b.N {
		if i%100 == 0 {
			s.reset(CaseSeed(1, i/100))
		}
		if i%2 == 0 {
			s.depth, s.start = 0, len(s.tape)
			s.open(Call, int64(i&2), 0, 0, 1)
		}
		draw(s)
	}
}

func BenchmarkInt(b *testing.B) {
	benchmarkDraw(b, func(s *Source) { s.Int(math.MinInt64, math.MaxInt64, 1) })
}

func BenchmarkNarrowInt(b *testing.B) { benchmarkDraw(b, func(s *Source) { s.Int(1, 100, 1) }) }

func BenchmarkText(b *testing.B) {
	letters := &Alphabet{Size: 26, Kind: Variant}
	benchmarkDraw(b, func(s *Source) { s.Text(letters, 0, MaxLen, 1) })
}

func BenchmarkChoose(b *testing.B) {
	s, _ := newSwarms(Config{Rules: []Rule{{Weight: 1}, {Weight: 1}, {Weight: 1}, {Weight: 1}}})
	r := &Runner{main: new(Worker), progress: progress{Case: Case{Seed: CaseSeed(1, 100)}, maxSteps: 50}}
	for range b.N {
		r.choose(&s)
	}
}
