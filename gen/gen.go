// Package gen describes values for hegel to generate, where a type and its tags do not say enough.
//
// Pass a [Generator] to hegel.Draw inside a rule, or to hegel.Use for every value of its type.
// All values come from recorded choices, so all of them shrink and replay.
//
// Generators are cheap to build and safe to share. No function here panics: a generator built from
// bad arguments carries the error, and using it ends the run with a usage error.
package gen

import (
	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/values"
)

// A Source supplies the choices for one value. It is valid only in the [Custom] function that got it.
type Source engine.Source

// A Generator makes values of type T. Make one with a function of this package.
type Generator[T any] values.Generator[T]

// Draw makes one value, inside a [Custom] function. In a rule, use hegel.Draw.
func (g Generator[T]) Draw(s *Source) T { return values.Generator[T](g).Draw((*engine.Source)(s)) }

// Of generates T as if it were a rule's parameter: from its type and tags, or as hegel.Use or a
// pool says. Inside the generator given to hegel.Use for T, it means the default for T.
func Of[T any]() Generator[T] { return Generator[T](values.Of[T]()) }

// Range generates the numbers from lo to hi, both included. T is any integer or float type,
// such as time.Duration. Values shrink towards the one nearest zero.
func Range[T values.Number](lo, hi T) Generator[T] { return Generator[T](values.Range(lo, hi)) }

// OneOf generates the given values, which it does not copy. They shrink towards the first.
func OneOf[T any](options ...T) Generator[T] { return Generator[T](values.OneOf(options)) }

// String generates strings of minLen to maxLen characters from alphabet, or from all of Unicode if
// that is empty. Characters shrink towards the first. A negative maxLen, or math.MaxInt, sets no maximum.
func String(alphabet string, minLen, maxLen int) Generator[string] {
	return Generator[string](values.String(alphabet, minLen, maxLen))
}

// Regexp generates strings that match pattern from end to end, in the syntax of package regexp.
// Anchors and word boundaries are met as by [Filter].
func Regexp(pattern string) Generator[string] { return Generator[string](values.Regexp(pattern)) }

// Slice generates slices of minLen to maxLen values from g, never nil.
// A negative maxLen, or math.MaxInt, sets no maximum.
func Slice[T any](g Generator[T], minLen, maxLen int) Generator[[]T] {
	return Generator[[]T](values.Slice(values.Generator[T](g), minLen, maxLen))
}

// Map generates maps of minLen to maxLen entries, never nil. There must be at least minLen
// different keys. A negative maxLen, or math.MaxInt, sets no maximum.
func Map[K comparable, V any](keys Generator[K], elems Generator[V], minLen, maxLen int) Generator[map[K]V] {
	return Generator[map[K]V](values.Map(values.Generator[K](keys), values.Generator[V](elems), minLen, maxLen))
}

// Either takes each value from one of the generators. Values shrink towards the first,
// so in a recursive generator put the case that ends the recursion there.
func Either[T any](generators ...Generator[T]) Generator[T] {
	options := make([]values.Generator[T], len(generators))
	for i, g := range generators {
		options[i] = values.Generator[T](g)
	}
	return Generator[T](values.Either(options))
}

// Transform generates f(v) for each v from g. The result shrinks as v does.
func Transform[T, U any](g Generator[T], f func(T) U) Generator[U] {
	return Generator[U](values.Transform(values.Generator[T](g), f))
}

// Filter generates the values of g that keep accepts. After 100 refusals in a row it rejects the
// rule, as a false assumption does, so build rare values with [Transform] or [Custom] instead.
func Filter[T any](g Generator[T], keep func(T) bool) Generator[T] {
	return Generator[T](values.Filter(values.Generator[T](g), keep))
}

// Custom generates what draw returns. It must take all its randomness from other generators, by
// [Generator.Draw]; a later one may depend on an earlier value, or lead back to this one.
// Let [Either] decide whether to recurse: it stops a value that has grown enough.
func Custom[T any](draw func(*Source) T) Generator[T] {
	if draw == nil {
		return Generator[T](values.Custom[T](nil))
	}
	return Generator[T](values.Custom(func(s *engine.Source) T { return draw((*Source)(s)) }))
}
