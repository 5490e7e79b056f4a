package engine

import (
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/hegel/hegel/internal/slab"
)

// Limits on what one call may generate.
const (
	// MaxLen is the most elements in one string, slice or map.
	MaxLen = 1 << 20
	// MaxChoices is the most choices in one call, arguments and draws together.
	MaxChoices = 1 << 22
	// MaxDepth is the deepest nesting of one value.
	MaxDepth = 1000
	// FreeDepth is the nesting beyond which a large value may be cut short.
	FreeDepth = 4
)

// A Source makes the choices from which values are built, and records them on a [Tape].
// It either invents them or follows a script, which is an earlier tape.
//
// Every value must be exactly one span: a single leaf, or what lies between an Open and its Close.
type Source struct {
	// Scope belongs to the generators, which keep there what a run has overridden.
	Scope any
	// Owner belongs to the Machine, which finds its pools through it.
	Owner any

	// Slab belongs to the generators too.
	Slab slab.Slab

	tape  Tape
	depth int
	start int // where on the tape the current call began

	cursor
	inventor

	rejected bool
	misuse   string
}

// NewSource returns a Source that invents choices from a seed, outside any case.
func NewSource(seed uint64) *Source {
	s := new(Source)
	s.reset(seed)
	return s
}

// Follow makes s replay script from now on.
func (s *Source) Follow(script Tape) { s.follow(script, s.depth, replaying) }

// Tape returns the choices made so far. It is valid until the next one.
func (s *Source) Tape() Tape { return s.tape }

func (s *Source) reset(seed uint64) {
	s.tape, s.depth, s.start = s.tape[:0], 0, 0
	s.cursor = cursor{}
	s.rejected, s.misuse = false, ""
	s.inventor.reset(seed)
}

// Reject abandons the current call, which does not count as a step. It does not return.
func (s *Source) Reject() {
	s.rejected = true
	runtime.Goexit() // unlike a panic, user code cannot recover from it
}

// Misuse ends the run with a usage error. It does not return.
func (s *Source) Misuse(format string, args ...any) {
	s.misuse = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// Int chooses an integer in [lo, hi].
func (s *Source) Int(lo, hi int64, label uint32) int64 {
	return s.integer(Int, lo, hi, min(max(0, lo), hi), label)
}

// Uint chooses an unsigned integer in [lo, hi].
func (s *Source) Uint(lo, hi uint64, label uint32) uint64 {
	return uint64(s.integer(Uint, int64(lo), int64(hi), int64(lo), label))
}

func (s *Source) integer(kind Kind, lo, hi, simplest int64, label uint32) int64 {
	var v int64
	if s.mode == inventing {
		v = s.inventInteger(lo, hi, simplest, label)
	} else if c := s.next(kind); c != nil {
		v = s.fit(kind, c.Value, lo, hi)
		s.remember(v, lo, hi, label)
	} else if v = simplest; !s.obeys() {
		v = s.inventInteger(lo, hi, simplest, label)
	}
	s.record(kind, v, lo, hi, label)
	return v
}

// Float chooses a float in [lo, hi], or NaN if both are infinite.
func (s *Source) Float(lo, hi float64, label uint32) float64 {
	v := min(max(0, lo), hi)
	if c := s.next(Float); c != nil {
		v = s.fitFloat(math.Float64frombits(uint64(c.Value)), lo, hi)
	} else if !s.obeys() {
		v = s.inventFloat(lo, hi, label)
	}
	s.record(Float, floatBits(v), floatBits(lo), floatBits(hi), label)
	return v
}

func floatBits(f float64) int64 { return int64(math.Float64bits(f)) }

// Index chooses one of n values, each as likely as another.
func (s *Source) Index(n int, label uint32) int {
	var v int64
	if c := s.next(Variant); c != nil {
		v = s.fit(Variant, c.Value, 0, int64(n-1))
	} else if !s.obeys() {
		v = int64(s.inventIndex(n, label))
	}
	s.record(Variant, v, 0, int64(n-1), label)
	return int(v)
}

// Chars fills dst with indexes into an alphabet of n characters, as the elements of an open list.
// Early characters are favoured, so that texts overlap.
func (s *Source) Chars(dst []int32, n int, label uint32) {
	if s.mode == inventing {
		s.inventChars(dst, n)
		recordAll(s, Variant, dst, int64(n-1), label)
		return
	}
	for i := range dst {
		var v int64
		if c := s.next(Variant); c != nil {
			v = s.fit(Variant, c.Value, 0, int64(n-1))
		} else if !s.obeys() {
			s.inventChars(dst[i:i+1], n)
			v = int64(dst[i])
		}
		dst[i] = int32(v)
		s.record(Variant, v, 0, int64(n-1), label)
	}
}

// An Offer is the pooled values among which [Source.Pick] chooses. It is never empty.
type Offer interface {
	Len() int
	// ID returns the [PoolID] of value i.
	ID(i int) int64
	// Find returns the position of the value with the given PoolID, or -1.
	Find(id int64) int
}

// Pick chooses the position of a pooled value.
func (s *Source) Pick(offer Offer, label uint32) int {
	n, i := offer.Len(), -1
	if c := s.next(Pick); c != nil && s.mode == decoding {
		i = n - 1 - int(uint64(c.Value)%uint64(n))
	} else if c != nil {
		i = offer.Find(c.Value)
	}
	switch {
	case i >= 0:
	case s.obeys():
		i, s.misfit = 0, true
	default:
		i = s.inventPick(n)
	}
	s.record(Pick, offer.ID(i), offer.ID(0), offer.ID(n-1), label)
	return i
}

// OpenGroup begins a compound value.
func (s *Source) OpenGroup(label uint32) {
	s.recall(Group, label)
	s.next(Group)
	s.open(Group, 0, 0, 0, label)
}

// OpenVariant begins a value that comes from one of n generators, and says which.
func (s *Source) OpenVariant(n int, label uint32) int {
	var v int64
	if c := s.next(Variant); c != nil {
		v = s.fit(Variant, c.Value, 0, int64(n-1))
	} else if s.overgrown() {
		v = int64(s.wayOut(s.depth) % n)
	} else if !s.obeys() {
		v = int64(s.inventVariant(n))
	}
	s.open(Variant, v, 0, int64(n-1), label)
	return int(v)
}

// OpenList begins a collection of lo to hi elements and says how many.
// An empty one may be nil; callers with no use for that ignore it.
func (s *Source) OpenList(lo, hi int, label uint32) (n int, isNil bool) {
	s.recall(List, label)
	n = lo
	var notNil int64
	if c := s.next(List); c != nil {
		n, notNil = int(s.fit(List, int64(s.resize(s.children())), int64(lo), int64(hi))), c.Value&1
	} else if !s.obeys() && !s.overgrown() {
		n, notNil = s.inventLen(lo, hi), int64(s.below(2))
	}
	if n > 0 {
		notNil = 0
	}
	s.Reserve(n)
	s.open(List, notNil, int64(lo), int64(hi), label)
	return n, n == 0 && notNil == 0
}

// OpenOption begins a value that may be absent, such as a pointer's, and says whether it is there.
func (s *Source) OpenOption(label uint32) (present bool) {
	if s.next(List) != nil {
		present = s.children() > 0
	} else if !s.obeys() && !s.overgrown() {
		present = s.inventPresence()
	}
	s.open(List, 0, 0, 1, label)
	return present
}

// Close ends the innermost open value.
func (s *Source) Close() {
	s.depth--
	if s.mode >= recalling && s.depth <= s.recalledAt {
		s.mode = inventing
	}
}

// A Mark is a place on the tape to which [Source.Retry] can return.
type Mark int

// Mark returns the place of the next choice.
func (s *Source) Mark() Mark { return Mark(len(s.tape)) }

// Retry forgets the value drawn since m, so that another can take its place.
// It reports false, forgetting nothing, in a replay, which has no other to offer.
func (s *Source) Retry(m Mark) bool {
	if s.obeys() {
		return false
	}
	s.tape, s.mode = s.tape[:m], inventing
	s.remix() // this case's mix may hold nothing acceptable
	return true
}

// Reserve ends the run if n more choices would take the current call past [MaxChoices].
func (s *Source) Reserve(n int) {
	if len(s.tape)-s.start+n > MaxChoices {
		s.Misuse("one call generated more than %d values; lower the lengths, or draw a seed and expand it in the rule", MaxChoices)
	}
}

// overgrown reports whether recursive values should now come to an end.
func (s *Source) overgrown() bool {
	return s.depth > 24 || s.depth > FreeDepth && len(s.tape)-s.start > 512
}

func (s *Source) open(kind Kind, v, lo, hi int64, label uint32) {
	if s.depth >= MaxDepth {
		if s.obeys() {
			s.Reject() // an edited script can lead where no generator would
		}
		s.Misuse("a generated value nests more than %d deep; give its recursive generator a way to stop", MaxDepth)
	}
	s.record(kind, v, lo, hi, label)
	s.depth++
}

// restart prepares for the span of a step or a call.
func (s *Source) restart(depth int) { s.depth, s.start, s.mode = depth, len(s.tape), inventing }

// chosen returns the number of choices that the current call has made.
func (s *Source) chosen() int32 { return int32(len(s.tape) - s.start - 1) }

// extend lengthens list by one stale element, which the caller overwrites field by field:
// a literal would be built on the stack and copied. Unlike append, it doubles long lists too.
func extend[List ~[]T, T any](list *List) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = append(*list, make(List, n+1)...)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

func (s *Source) record(kind Kind, v, lo, hi int64, label uint32) {
	c := extend(&s.tape)
	c.Value, c.Lo, c.Hi, c.Label, c.Depth, c.Kind, c.Worker = v, lo, hi, label, uint16(s.depth), kind, 0
}

func recordAll(s *Source, kind Kind, values []int32, hi int64, label uint32) {
	at := len(s.tape)
	s.tape = slices.Grow(s.tape, len(values))[:at+len(values)]
	leaves, depth := s.tape[at:][:len(values)], uint16(s.depth)
	for i, v := range values {
		c := &leaves[i]
		c.Value, c.Lo, c.Hi, c.Label, c.Depth, c.Kind, c.Worker = int64(v), 0, hi, label, depth, kind, 0
	}
}
