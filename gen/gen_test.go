package gen_test

import (
	"fmt"
	"testing"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/gen"
)

func TestValuesShrinkTowardsWhatTheDocsSay(t *testing.T) {
	all := gen.Custom(func(s *gen.Source) string {
		return fmt.Sprintln(
			gen.Of[bool]().Draw(s),
			gen.Range(-9, -2).Draw(s),
			gen.OneOf("x", "y").Draw(s),
			gen.String("zy", 2, -1).Draw(s),
			gen.Regexp(`v\d+`).Draw(s),
			gen.Slice(gen.Range(3, 4), 2, 5).Draw(s),
			gen.Map(gen.Range(1, 2), gen.Range(5, 6), 1, 2).Draw(s),
			gen.Either(gen.Range(7, 8), gen.Range(0, 1)).Draw(s),
			gen.Transform(gen.Range(1, 5), func(n int) int { return 10 * n }).Draw(s),
			gen.Filter(gen.Range(4, 9), func(n int) bool { return n%2 == 0 }).Draw(s),
		)
	})
	s := engine.NewSource(1)
	s.Follow(nil)
	if got, want := all.Draw((*gen.Source)(s)), "false -2 x zz v0 [3 3] map[1:5] 7 10 4\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommonDrawsDoNotAllocate(t *testing.T) {
	s := (*gen.Source)(engine.NewSource(1))
	if n := testing.AllocsPerRun(1000, func() {
		gen.Range(0, 9).Draw(s)
		gen.OneOf("x", "y").Draw(s)
		gen.Of[int]().Draw(s)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
