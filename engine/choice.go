package engine

// Kind says what a [Choice] decides, and so how its fields read.
type Kind uint8

const (
	// Int is a signed integer in [Lo, Hi]. The one nearest zero is simplest.
	Int Kind = iota
	// Uint is an unsigned integer in [Lo, Hi], all three held as uint64 bits. Lo is simplest.
	Uint
	// Float is a float64 in [Lo, Hi], all three held as IEEE 754 bits.
	// NaN is allowed only when both bounds are infinite.
	Float
	// Variant is an index in [0, Hi]: a bool, a character, one of several values or generators.
	// Zero is simplest. Its children, if any, are the choices of the chosen generator.
	Variant
	// Pick names a pooled value by its [PoolID]. Lo and Hi are the oldest and newest on offer.
	Pick
	// List has one child per element, between Lo and Hi of them.
	// Value is 1 for a collection that is empty but not nil, and otherwise 0.
	List
	// Group holds the choices of one compound value.
	Group
	// Setup holds the choices made before the first step. It begins every tape.
	Setup
	// Call is one call of rule number Value, by Worker. Its children are its arguments, then
	// whatever the rule drew. Label is a serial number, unique in the tape and above zero.
	Call
	// Round holds Calls of one group. Each worker runs its own in order, beside the other workers.
	Round
	// Scheduling ends the stored tape of a scheduled case; see [Schedule.AppendTo].
	Scheduling
)

// A Choice is one recorded decision.
//
// Kind, Value and Depth, with Label and Worker for a Call, are all that a replay reads.
// The other fields describe what was on offer, for the shrinker.
type Choice struct {
	Value  int64
	Lo, Hi int64
	Label  uint32 // equal for values of one type; see also Call
	Depth  uint16
	Kind   Kind
	Worker uint8
}

// A Tape is a whole case: a forest of choices in preorder, where the children of a choice are
// those that follow it one Depth further down. Its roots are one Setup and then the steps, each a
// Round or a lone Call.
//
// Any forest replays. A missing or unfitting choice becomes the simplest or nearest that fits, and
// spare children are skipped, so an edit inside one span never shifts the meaning of another.
type Tape []Choice

// End returns the index just past the span of choice i: the choice and all below it.
func (t Tape) End(i int) int {
	end := i + 1
	for end < len(t) && t[end].Depth > t[i].Depth {
		end++
	}
	return end
}

// PoolID names the nth value pooled by the call with the given serial number, or by Setup for
// serial 0. Unlike a position in the pool, it survives the deletion of other steps.
func PoolID(serial uint32, nth int) int64 { return int64(serial)<<32 | int64(nth) }

// Producer returns the serial number of the call that pooled the value that a Pick names.
func (c Choice) Producer() uint32 { return uint32(c.Value >> 32) }
