package hegel

import (
	"github.com/hegel/hegel/gen"
	"github.com/hegel/hegel/internal/tb"
	"github.com/hegel/hegel/internal/values"
)

// T is a [testing.TB] for one case. Its failures fail the case, from any goroutine; its logs appear
// in the trace; its cleanups, temporary directories and context end with the case. It adds:
//
//	// Assume rejects the current rule unless ok, as Skip does. A rejected rule is no step,
//	// but nothing that it has done is rolled back.
//	Assume(ok bool)
//
//	// Event counts something that happened, for the statistics of -hegel.v.
//	Event(label string)
//
//	// Target steers the search towards cases with a higher score.
//	// A case scores the highest that it reports.
//	Target(score float64)
//
// Assume, Skip, Fatal, [Draw] and a [Pool] may end the rule there and then. Deferred calls run, and
// recover does not stop it. So draw and assume first, and defer unlocks.
type T = tb.T

// Draw returns a value from g, which shrinks, and shows in the trace, as arguments do.
// Call it from the goroutine that was given t.
func Draw[V any](t *T, g gen.Generator[V]) V { return tb.Draw(t, values.Generator[V](g)) }
