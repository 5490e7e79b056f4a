package hegel

import "github.com/hegel/hegel/internal/script"

// A Script is one case, written out for [Replay].
//
// A value may be anything that converts to its parameter's type without loss, such as an untyped
// constant. For a type that the test cannot name, a struct may be written as a map[string]any, a
// slice as a []any, a map as a []any of keys and values in turn, and a pointer as a []any of one.
// A time, a duration, NaN or an infinity may be written as a string.
type Script struct{ written script.Script }

// A Call is one call in a [Script].
type Call struct{ cue *script.Cue }

// Pooled is a string type. It stands for the value that a call has pooled under that name; see [Call.As].
type Pooled = script.Pooled

// Set gives a field with generator tags its value. Any other such field gets its simplest.
func (s *Script) Set(field string, value any) { s.written.Set(field, value) }

// Setup gives the arguments of the function that returns the machine, followed by those of Setup.
func (s *Script) Setup(args ...any) Call {
	s.written.Setup.Args = args
	return Call{&s.written.Setup}
}

// Call adds a call of the rule with the given bare name. It is left out if its precondition is false.
func (s *Script) Call(rule string, args ...any) Call { return Call{s.written.Call(rule, args)} }

// Round adds a concurrent round. Each function adds the calls of one worker.
func (s *Script) Round(workers ...func()) { s.written.Round(workers) }

// Repeat runs the case up to n times, for a failure that does not always happen.
func (s *Script) Repeat(n int) { s.written.Times = n }

// Only skips the test unless it is the named subtest, such as one row of a table.
// The name is what follows the first slash in [testing.T.Name].
func (s *Script) Only(subtest string) { s.written.Subtest = subtest }

// Draws gives what [Draw] returns during the call, in order; any more are the simplest values.
// Those of [Script.Setup] go on to serve invariants and Teardown.
func (c Call) Draws(values ...any) Call {
	c.cue.Draws = append(c.cue.Draws, values...)
	return c
}

// Picks gives what [Pool.Draw] and [Pool.Take] return during the call, in order.
func (c Call) Picks(values ...Pooled) Call {
	c.cue.Picks = append(c.cue.Picks, values...)
	return c
}

// As names the values that the call pools: those that it adds, and then those that it returns.
func (c Call) As(names ...Pooled) Call {
	c.cue.Names = append(c.cue.Names, names...)
	return c
}
