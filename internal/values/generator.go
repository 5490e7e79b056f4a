package values

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
)

// A Generator makes values of type T. Exactly one of its fields is set, except in the zero
// Generator. Ranges are plain data, so that building one in a rule allocates nothing.
type Generator[T any] struct {
	number  number
	draw    func(*engine.Source) T
	problem string
}

func broken[T any](format string, args ...any) Generator[T] {
	return Generator[T]{problem: fmt.Sprintf(format, args...)}
}

// Draw makes one value, or reports the generator's error as a misuse.
func (g Generator[T]) Draw(s *engine.Source) T {
	if g.draw != nil {
		return g.draw(s)
	}
	if g.number.size == 0 {
		s.Misuse("%v", g.Err())
	}
	var v T
	g.number.fill(s, raw.Of(&v))
	return v
}

// Err says what was wrong with the arguments from which g was built.
func (g Generator[T]) Err() error {
	switch {
	case g.usable():
		return nil
	case g.problem != "":
		return errors.New(strings.Clone(g.problem)) // a copy, or all of g would escape to the heap
	}
	return fmt.Errorf("a Generator[%v] is used before it is set; make it with a function of package gen", reflect.TypeFor[T]())
}

func (g Generator[T]) usable() bool { return g.draw != nil || g.number.size != 0 }

// Override makes g the generator of every T. Within g, [Of] gives the default for T.
func (g Generator[T]) Override() Override {
	t := reflect.TypeFor[T]()
	if g.number.size != 0 {
		return Override{t, g.number.filler()}
	}
	return Override{t, func(s *engine.Source, at raw.Addr) {
		outer := s.Scope
		defer func() { s.Scope = outer }() // a rejection unwinds through here
		s.Scope = scopeOf(s).without(t)
		store(at, g.Draw(s))
	}}
}

// Of generates T as the scope of the Source does.
func Of[T any]() Generator[T] { return Generator[T]{draw: drawOf[T]} }

func drawOf[T any](s *engine.Source) T {
	p := scopeOf(s).plan(reflect.TypeFor[T]())
	if p.err != nil {
		s.Misuse("gen.Of: %v", p.err)
	}
	if p.number.size != 0 {
		return Generator[T]{number: p.number}.Draw(s)
	}
	var v T
	p.fill(s, raw.Of(&v))
	return v
}

// Number is any integer or float type.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

// Range generates the numbers from lo to hi.
func Range[T Number](lo, hi T) Generator[T] {
	if ordered := lo <= hi; !ordered {
		return broken[T]("gen.Range(%v, %v) holds no value; give two numbers, the lower first", lo, hi)
	}
	n := anyNumber(reflect.TypeFor[T]())
	if n.kind == engine.Float {
		n.lo, n.hi, n.nan = fromFloat(float64(lo)), fromFloat(float64(hi)), false
	} else {
		n.lo, n.hi = int64(lo), int64(hi)
	}
	return Generator[T]{number: n}
}

// OneOf generates the given values.
func OneOf[T any](options []T) Generator[T] {
	if len(options) == 0 {
		return Generator[T]{problem: "gen.OneOf has no values; give at least one or, where they come from the state, guard the rule with Pre_ or Assume"}
	}
	return Generator[T]{draw: func(s *engine.Source) T { return options[s.Index(len(options), labelFor[T]("|"))] }}
}

// String generates strings over an alphabet, or the default one if it is empty.
func String(alphabet string, minLen, maxLen int) Generator[string] {
	size, err := newLength(minLen, maxLen)
	if err != nil {
		return broken[string]("gen.String: %v", err)
	}
	x, err := newText(labelFor[string](""), alphabet, size)
	if err != nil {
		return broken[string]("gen.String: %v", err)
	}
	return Generator[string]{draw: func(s *engine.Source) string { x := x; return x.draw(s) }}
}

func newLength(lo, hi int) (length, error) {
	if hi < 0 || hi > engine.MaxLen {
		hi = engine.MaxLen
	}
	if lo < 0 || lo > hi {
		return length{}, fmt.Errorf("minLen is %d; keep it from 0 to the maximum, %d", lo, hi)
	}
	return length{lo, hi}, nil
}

func labelFor[T any](role string) uint32 { return mix(Label(reflect.TypeFor[T]()), role) }
