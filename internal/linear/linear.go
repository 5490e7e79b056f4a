// Package linear searches the orders in which overlapping calls could have
// taken effect.
//
// [All] and [First] judge a recorded history: is there an order that respects
// real time and explains every result? [Offender] judges a plan before it runs.
// The package knows calls only by their index and states only through a [Spec].
// It starts no goroutine, and equal inputs give equal results.
package linear

// An Op is one call and the closed interval in which it ran. Op a precedes b
// if a.End < b.Start, or if both have one worker and a is earlier in the slice.
type Op struct {
	Worker     int
	Start, End int64
}

// A Spec says what the ops mean.
type Spec[S any] interface {
	// Step returns the state after op, or false if the results recorded for op
	// are not legal in state. It never changes state.
	Step(state S, op int) (next S, ok bool)
	// Key appends to buf a key for state, or returns false if state has none.
	// States with equal keys are merged.
	Key(buf []byte, state S) (key []byte, ok bool)
}

// InPlace is an optional extension of a [Spec] that spares [All] a copy when it
// has no further use for a state. Step must then be deterministic, and return
// a state that shares nothing mutable with any other.
type InPlace[S any] interface {
	// StepInPlace is Step, but may change state, even when it returns false.
	// It is never given one of the caller's starts.
	StepInPlace(state S, op int) (next S, ok bool)
}

// Limits bound a search. A zero field sets no bound.
type Limits struct {
	Steps  int // steps tried, which bounds time
	States int // states (All) or keys (First) kept per stage, which bounds memory
}

// A Verdict says whether some order explains a history.
type Verdict int

const (
	Legal   Verdict = iota // some order explains every result
	Illegal                // no order does
	Unknown                // a limit was reached
)

func (v Verdict) String() string { return [...]string{"legal", "illegal", "unknown"}[v] }

// A Result is a verdict with its evidence. Unknown comes with none.
type Result[S any] struct {
	Verdict Verdict
	Ends    []S   // Legal: the states in which the history can end
	Order   []int // Legal: one legal order; Illegal: a longest legal beginning
	Last    S     // the state after Order
	Next    []int // Illegal: the ops that could follow Order, none of them legal
}

// exceeds reports whether n is past limit, where zero is no limit.
func exceeds(n, limit int) bool { return limit > 0 && n > limit }
