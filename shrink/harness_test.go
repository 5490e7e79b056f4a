package shrink_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/shrink"
)

// A machine has rules that draw from one run. Each reports whether it met the bug.
type machine func(*run) []rule

type rule func() (failed bool)

// A run is one case of a machine, invented or replayed.
type run struct {
	*engine.Source
	tape    engine.Tape
	log     []string
	serial  uint32
	dropped bool
}

// Labels of types.
const (
	intType = iota + 1
	lenType
	charType
	stringType
	sliceType
	nestedType
	exprType
	handleType
)

func (r *run) in(lo, hi int) int { return int(r.Int(int64(lo), int64(hi), intType)) }
func (r *run) int() int          { return r.in(math.MinInt, math.MaxInt) }

func (r *run) string() string {
	return string(list(r, stringType, func() byte { return 'a' + byte(r.Index(26, charType)) }))
}

func list[T any](r *run, label uint32, element func() T) []T {
	return sized(r, 0, engine.MaxLen, label, element)
}

func sized[T any](r *run, lo, hi int, label uint32, element func() T) []T {
	n, _ := r.OpenList(lo, hi, label)
	defer r.Close()
	elements := make([]T, n)
	for i := range elements {
		elements[i] = element()
	}
	return elements
}

// unless drops the call if its precondition is false.
func (r *run) unless(precondition bool) bool {
	r.dropped = !precondition
	return r.dropped
}

// show logs a call or a value, for tests to compare.
func (r *run) show(values ...any) {
	r.log = append(r.log, strings.TrimSpace(fmt.Sprintln(values...)))
}

// A pool offers handles by their PoolIDs.
type pool []int64

func (p pool) Len() int          { return len(p) }
func (p pool) ID(i int) int64    { return p[i] }
func (p pool) Find(id int64) int { return slices.Index(p, id) }

func (r *run) produce(p *pool) { *p = append(*p, engine.PoolID(r.serial, 0)) }

// record runs f, and puts what it drew on the tape below root.
func (r *run) record(root engine.Choice, f func()) {
	start := len(r.Tape())
	r.serial, r.dropped = root.Label, false
	if f(); r.dropped {
		return
	}
	r.tape = append(r.tape, root)
	for _, c := range r.Tape()[start:] {
		c.Depth++
		r.tape = append(r.tape, c)
	}
}

// invent returns the first failing case of up to 50 steps that the seed leads to.
func (m machine) invent(tb testing.TB, seed uint64) engine.Tape {
	for n := range uint64(100_000) {
		r, dice := &run{Source: engine.NewSource(seed<<32 | n)}, engine.NewSource(^(seed<<32 | n))
		var rules []rule
		r.record(engine.Choice{Kind: engine.Setup}, func() { rules = m(r) })
		for serial, failed := uint32(1), false; serial <= 50; serial++ {
			i := dice.Index(len(rules), 0)
			r.record(engine.Choice{Kind: engine.Call, Value: int64(i), Label: serial}, func() { failed = rules[i]() })
			if failed {
				return r.tape
			}
			if len(rules) == 1 {
				break
			}
		}
	}
	tb.Fatal("the machine does not fail")
	return nil
}

// replay returns the run of a tape if it fails, or else nil.
func (m machine) replay(tape engine.Tape) *run {
	r := &run{Source: engine.NewSource(0)}
	var rules []rule
	for i, failed := 0, false; i < len(tape); i = tape.End(i) {
		r.Follow(tape[i+1 : tape.End(i)])
		r.record(tape[i], func() {
			if i == 0 {
				rules = m(r)
			} else {
				failed = rules[tape[i].Value]()
			}
		})
		if failed {
			return r
		}
	}
	return nil
}

func (m machine) test(candidate engine.Tape) engine.Tape {
	if r := m.replay(candidate); r != nil {
		return r.tape
	}
	return nil
}

func (m machine) options() shrink.Options {
	return shrink.Options{Rules: len(m(&run{Source: engine.NewSource(0)}))}
}

// minimize returns the shrunk run and the number of attempts.
func (m machine) minimize(failing engine.Tape) (r *run, attempts int) {
	return m.replay(shrink.Minimize(failing, func(candidate engine.Tape) engine.Tape {
		attempts++
		return m.test(candidate)
	}, m.options())), attempts
}

// property is a machine with one rule and no state.
func property(fails func(*run) bool) machine {
	return func(r *run) []rule { return []rule{func() bool { return fails(r) }} }
}

func count(tape engine.Tape, kind engine.Kind) (n int) {
	for _, c := range tape {
		if c.Kind == kind {
			n++
		}
	}
	return n
}

func calls(tape engine.Tape) int { return count(tape, engine.Call) }
