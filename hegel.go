package hegel

import "testing"

// Run tests a machine sequentially, and ends t with the smallest failing trace if there is one.
//
// The machine is a pointer to a struct, which is deep-copied for each case, or a function that
// returns a new one, and may take generated arguments and return an error as Setup may.
//
// If the struct holds pointers, a failure is confirmed by running it once on the struct itself,
// which changes it: give each call of Run its own.
//
// A failure is saved under testdata/hegel, and replayed first by every later run.
func Run(t testing.TB, machine any, opts ...Option) {
	t.Helper()
	test(t, stateful(machine), newSettings(opts, false))
}

// RunConcurrent is like [Run], but each step is a round in which several workers call rules of one
// group at the same time. Invariants run between rounds, when all workers have stopped.
func RunConcurrent(t testing.TB, machine any, opts ...ConcurrentOption) {
	t.Helper()
	test(t, stateful(machine), newSettings(opts, true))
}

// ForAll tests a stateless property: a function that is called with generated arguments, and fails
// as an invariant does. It may also take a *[T], a [testing.TB] or a [context.Context].
func ForAll(t testing.TB, property any, opts ...Option) {
	t.Helper()
	test(t, stateless(property), newSettings(opts, false))
}

// Check is [Run] without a test. It returns nil, a *[Failure] or a *[UsageError],
// and uses no saved failures, flags or environment variables.
func Check(machine any, opts ...Option) error {
	return check(stateful(machine), newSettings(opts, false))
}

// CheckConcurrent is [RunConcurrent] without a test, as [Check] is [Run].
func CheckConcurrent(machine any, opts ...ConcurrentOption) error {
	return check(stateful(machine), newSettings(opts, true))
}

// CheckAll is [ForAll] without a test, as [Check] is [Run].
// The one step of a [Failure] holds the smallest failing arguments.
func CheckAll(property any, opts ...Option) error {
	return check(stateless(property), newSettings(opts, false))
}
