package values

import (
	"cmp"
	"slices"

	"github.com/hegel/hegel/engine"
)

// filterTries is how many values a filter sees before it rejects the call.
const filterTries = 100

// Slice generates slices of g's values, never nil.
func Slice[T any](g Generator[T], minLen, maxLen int) Generator[[]T] {
	size, err := newLength(minLen, maxLen)
	if err := cmp.Or(err, g.Err()); err != nil {
		return broken[[]T]("gen.Slice: %v", err)
	}
	label := labelFor[[]T]("")
	return Generator[[]T]{draw: func(s *engine.Source) []T {
		n, _ := s.OpenList(size.lo, size.hi, label)
		out := make([]T, n)
		for i := range out {
			out[i] = g.Draw(s)
		}
		s.Close()
		return out
	}}
}

// Map generates maps, never nil.
func Map[K comparable, V any](keys Generator[K], elems Generator[V], minLen, maxLen int) Generator[map[K]V] {
	size, err := newLength(minLen, maxLen)
	if err := cmp.Or(err, keys.Err(), elems.Err()); err != nil {
		return broken[map[K]V]("gen.Map: %v", err)
	}
	label := labelFor[map[K]V]("")
	return Generator[map[K]V]{draw: func(s *engine.Source) map[K]V {
		n, _ := s.OpenList(size.lo, size.hi, label)
		out := make(map[K]V, n)
		var key K
		entries(s, n, size.lo, label, func() bool {
			key = keys.Draw(s)
			_, taken := out[key]
			return !taken
		}, func(keep bool) {
			if v := elems.Draw(s); keep {
				out[key] = v
			}
		})
		s.Close()
		return out
	}}
}

// Either generates the values of any of the generators.
func Either[T any](options []Generator[T]) Generator[T] {
	if len(options) == 0 {
		return broken[T]("gen.Either has no generators; give at least one")
	}
	if i := slices.IndexFunc(options, func(g Generator[T]) bool { return !g.usable() }); i >= 0 {
		return broken[T]("gen.Either: %v", options[i].Err())
	}
	label := labelFor[T]("either")
	return Generator[T]{draw: func(s *engine.Source) T {
		v := options[s.OpenVariant(len(options), label)].Draw(s)
		s.Close()
		return v
	}}
}

// Transform generates f of g's values.
func Transform[T, U any](g Generator[T], f func(T) U) Generator[U] {
	if err := g.Err(); err != nil {
		return broken[U]("gen.Transform: %v", err)
	}
	if f == nil {
		return broken[U]("gen.Transform has a nil function; give it one")
	}
	return grouped(labelFor[U]("from")^labelFor[T](""), func(s *engine.Source) U { return f(g.Draw(s)) })
}

// Filter generates those of g's values that keep accepts.
func Filter[T any](g Generator[T], keep func(T) bool) Generator[T] {
	if err := g.Err(); err != nil {
		return broken[T]("gen.Filter: %v", err)
	}
	if keep == nil {
		return broken[T]("gen.Filter has a nil function; give it one")
	}
	return grouped(labelFor[T]("filter"), func(s *engine.Source) T { return drawUntil(s, g.Draw, keep) })
}

func drawUntil[T any](s *engine.Source, draw func(*engine.Source) T, keep func(T) bool) T {
	mark := s.Mark()
	for tries := 1; ; tries++ {
		if v := draw(s); keep(v) {
			return v
		}
		if tries == filterTries || !s.Retry(mark) {
			s.Reject()
		}
	}
}

// Custom generates what draw returns.
func Custom[T any](draw func(*engine.Source) T) Generator[T] {
	if draw == nil {
		return broken[T]("gen.Custom has a nil function; give it one")
	}
	return grouped(labelFor[T]("custom"), draw)
}

// grouped keeps all that draw records in one span. Any function of the user's may draw.
func grouped[T any](label uint32, draw func(*engine.Source) T) Generator[T] {
	return Generator[T]{draw: func(s *engine.Source) T {
		s.OpenGroup(label)
		if runaway(s.Tape()) {
			s.Reject()
		}
		v := draw(s)
		s.Close()
		return v
	}}
}

// runaway reports whether the group just opened lies near the depth limit by bad luck. A function
// that recurses on a drawn number or bool sometimes gets there, and only its call is given up.
// One that recurses with no draw in between goes on to the limit, and its error.
func runaway(tape engine.Tape) bool {
	last := len(tape) - 1
	return tape[last].Depth > engine.MaxDepth*9/10 && tape[last-1].Depth >= tape[last].Depth
}
