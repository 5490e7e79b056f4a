package values

import (
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hegel/hegel/engine"
)

// attempt draws on a goroutine of its own, which a rejection or misuse ends.
func attempt[T any](s *engine.Source, g Generator[T]) (v T, ok bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		v, ok = g.Draw(s), true
	}()
	<-done
	return v, ok
}

func replay[T any](tape engine.Tape, g Generator[T]) (T, engine.Tape, bool) {
	s := engine.NewSource(0)
	s.Follow(tape)
	v, ok := attempt(s, g)
	return v, s.Tape(), ok
}

var sameValue = cmp.Options{
	cmpopts.EquateNaNs(),
	cmp.Exporter(func(reflect.Type) bool { return true }),
	cmp.Transformer("parts", func(c complex64) [2]float32 { return [2]float32{real(c), imag(c)} }),
	cmp.Transformer("parts", func(c complex128) [2]float64 { return [2]float64{real(c), imag(c)} }),
}

// check tests what holds of every generator: its values are valid, are one span each and
// replay exactly, and a mangled tape gives a valid value or none.
func check[T any](t *testing.T, g Generator[T], valid func(T) bool) {
	t.Helper()
	if valid == nil {
		valid = func(T) bool { return true }
	}
	for seed := range uint64(40) {
		s, random := engine.NewSource(seed), rand.New(rand.NewPCG(seed, 0))
		for range 4 { // later values recall earlier ones
			start := len(s.Tape())
			v, ok := attempt(s, g)
			tape := slices.Clone(s.Tape()[start:])
			if !ok || tape.End(0) != len(tape) {
				t.Fatalf("%T, seed %d: drawn is %v, and the first span has %d of %d choices", v, seed, ok, tape.End(0), len(tape))
			}
			again, retaped, _ := replay(tape, g)
			if !slices.Equal(tape, retaped) || len(tape) < 200 && !cmp.Equal(v, again, sameValue) {
				t.Fatalf("seed %d: %v replays as %v", seed, v, again)
			}
			if !valid(v) {
				t.Fatalf("seed %d: invalid %#v", seed, v)
			}
			if v, _, ok := replay(mangle(tape, random), g); ok && !valid(v) {
				t.Fatalf("seed %d: mangled to the invalid %#v", seed, v)
			}
		}
	}
}

func mangle(tape engine.Tape, random *rand.Rand) engine.Tape {
	for range 3 {
		switch i := random.IntN(len(tape)); random.IntN(4) {
		case 0:
			tape[i].Value = int64(random.Uint64()) >> random.IntN(64)
		case 1:
			tape[i].Kind = engine.Kind(random.IntN(int(engine.Setup)))
		case 2:
			tape = slices.Insert(tape, i, slices.Clone(tape[i:tape.End(i)])...)
		default:
			if i > 0 && tape[i].Depth > 0 {
				tape = slices.Delete(tape, i, tape.End(i))
			}
		}
	}
	return tape
}

func checkRange[T Number](t *testing.T, lo, hi T) {
	t.Helper()
	reached := map[T]bool{}
	check(t, Slice(Range(lo, hi), 5, 5), func(all []T) bool {
		return !slices.ContainsFunc(all, func(v T) bool { reached[v] = true; return !between(v, lo, hi) })
	})
	if !reached[lo] || !reached[hi] {
		t.Errorf("Range(%v, %v) misses an end", lo, hi)
	}
}

func TestRange(t *testing.T) {
	checkRange[int8](t, -128, -100)
	checkRange[id](t, 3, 3)
	checkRange[int64](t, math.MinInt64, math.MaxInt64)
	checkRange[uint64](t, 1<<63-1, math.MaxUint64)
	checkRange[float32](t, -0.1, 0.7)
	checkRange(t, math.Inf(-1), math.Inf(1))
	checkRange(t, time.Second, time.Hour)
}

func TestCombinators(t *testing.T) {
	digit := Range(0, 9)
	check(t, OneOf([]string{"x", "y"}), func(v string) bool { return v == "x" || v == "y" })
	check(t, String("ab", 2, 70), func(v string) bool { return strings.Trim(v, "ab") == "" && between(len(v), 2, 70) })
	check(t, String("", 1, math.MaxInt), func(v string) bool { return v != "" })
	check(t, Slice(digit, 0, -1), func(v []int) bool { return v != nil })
	check(t, Map(digit, digit, 0, 3), func(m map[int]int) bool { return m != nil && len(m) <= 3 })
	check(t, Map(digit, digit, 10, -1), func(m map[int]int) bool { return len(m) == 10 })
	check(t, Either([]Generator[int]{digit, Range(90, 99)}), func(v int) bool { return between(v, 0, 9) || between(v, 90, 99) })
	check(t, Transform(digit, func(v int) int { return -v }), func(v int) bool { return between(v, -9, 0) })
	check(t, Filter(Of[int](), func(v int) bool { return v%3 == 1 }), func(v int) bool { return v%3 == 1 })
}

func TestFunctionsThatDrawKeepOneSpan(t *testing.T) {
	var source *engine.Source
	digit := Custom(func(s *engine.Source) int { source = s; return Range(0, 9).Draw(s) })
	check(t, Filter(digit, func(v int) bool { return v >= Range(0, 9).Draw(source) }), nil)
	check(t, Transform(digit, func(v int) int { return Range(0, v).Draw(source) }), nil)
}

func TestRecursionEnds(t *testing.T) {
	for _, leaf := range []Generator[int]{Range(0, 1), Either([]Generator[int]{Range(0, 1), Range(2, 3)})} {
		var sum Generator[int]
		node := Custom(func(s *engine.Source) int { return sum.Draw(s) + sum.Draw(s) + sum.Draw(s) })
		for _, options := range [][]Generator[int]{{leaf, node}, {node, node, leaf}} {
			sum = Either(options)
			check(t, sum, nil)
		}
	}
}

func TestRunawayRecursionStopsShortOfTheLimit(t *testing.T) {
	var size Generator[int]
	size = Custom(func(s *engine.Source) int {
		if Range(0, 2).Draw(s) == 0 {
			return 1
		}
		return size.Draw(s) + size.Draw(s)
	})
	outcomes := map[bool]int{}
	for seed := range uint64(40) {
		s := engine.NewSource(seed)
		_, ok := attempt(s, size)
		outcomes[ok]++
		if slices.ContainsFunc(s.Tape(), func(c engine.Choice) bool { return c.Depth >= engine.MaxDepth-1 }) {
			t.Fatalf("seed %d reaches the limit", seed)
		}
	}
	if len(outcomes) != 2 {
		t.Errorf("want both values and rejections, got %v", outcomes)
	}
}

func TestRegexp(t *testing.T) {
	for _, pattern := range []string{
		``, `[a-f0-9]{8}`, `(?i)straße k`, `^(/\w+)+/?$`, `\bx*\b`, `(a|bc|)*?d{2,}`, `[^a-z]+`, `(?s).\pL.`,
		`(?m)a$\s^b`, `\Qa.b`, `[\x{d7ff}-\x{e000}]`, `a|[^\s\S]`, `((a*)*)*`,
	} {
		re := regexp.MustCompile(pattern)
		re.Longest()
		check(t, Regexp(pattern), func(v string) bool { return re.MatchString(v) && re.FindString(v) == v })
	}
	if got, _, _ := replay(nil, Regexp(`\w+@[^a]\d`)); got != "a@b0" {
		t.Errorf("the simplest is %q", got)
	}
}

func TestImpossibleValuesAreNotDrawn(t *testing.T) {
	for _, g := range []Generator[string]{Regexp(`a^b`), Filter(Of[string](), func(string) bool { return false })} {
		if v, ok := attempt(engine.NewSource(1), g); ok {
			t.Errorf("got %q", v)
		}
	}
	if m, ok := attempt(engine.NewSource(1), Map(Range(0, 1), Of[int](), 3, 3)); ok {
		t.Errorf("got %v", m)
	}
}

func TestBadArguments(t *testing.T) {
	bad, good := Range(5, 1), Range(1, 5)
	for i, c := range []struct {
		err  error
		want string
	}{
		{bad.Err(), "gen.Range(5, 1)"},
		{Range(0, math.NaN()).Err(), "NaN"},
		{OneOf[int](nil).Err(), "at least one"},
		{Either[int](nil).Err(), "at least one"},
		{String("a", 3, 2).Err(), "minLen is 3"},
		{String("\xff", 0, 2).Err(), "UTF-8"},
		{Regexp("(").Err(), "missing closing )"},
		{Slice(good, -1, 2).Err(), "minLen is -1"},
		{Slice(good, math.MaxInt, -1).Err(), "1048576"},
		{Slice(Generator[int]{}, 0, 1).Err(), "before it is set"},
		{Map(good, bad, 0, 1).Err(), "gen.Range"},
		{Either([]Generator[int]{good, bad}).Err(), "gen.Range"},
		{Filter(Transform(bad, func(int) int { return 0 }), nil).Err(), "gen.Range"},
		{Filter(good, nil).Err(), "nil function"},
		{Transform[int, int](good, nil).Err(), "nil function"},
		{Custom[int](nil).Err(), "nil function"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, c.err, c.want)
		}
	}
	if _, ok := attempt(engine.NewSource(1), bad); ok {
		t.Error("drew from a bad generator")
	}
}

func TestScalarsDoNotAllocate(t *testing.T) {
	s := engine.NewSource(1)
	if n := testing.AllocsPerRun(1000, func() {
		Range(0, 9).Draw(s)
		Range(0.0, 1).Draw(s)
		Of[id]().Draw(s)
		Of[bool]().Draw(s)
		OneOf([]int{1, 2}).Draw(s)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
