package acceptance_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

// expectDrawn checks that a property's one argument is, sooner or later, each kind of value.
func expectDrawn[V any](t *testing.T, kinds map[string]func(V) bool, opts ...hegel.Option) {
	t.Helper()
	opts = append(opts, hegel.Seed(1), hegel.Cases(200_000))
	_ = hegel.CheckAll(func(v V) bool {
		for name, is := range kinds {
			if is(v) {
				delete(kinds, name)
			}
		}
		return len(kinds) > 0
	}, opts...)
	for name := range kinds {
		t.Errorf("%T: never drew %s", *new(V), name)
	}
}

func eachOf[V comparable](values ...V) map[string]func(V) bool {
	kinds := map[string]func(V) bool{}
	for _, want := range values {
		kinds[fmt.Sprint(want)] = func(v V) bool { return v == want }
	}
	return kinds
}

func TestLimitsAndRoundNumbersAreDrawn(t *testing.T) {
	expectDrawn(t, eachOf[int64](0, 1, -1, 255, 256, 1000, -1000, 65536, math.MaxInt32, math.MinInt32, 1<<32, math.MaxInt64, math.MinInt64))
	expectDrawn(t, eachOf[uint64](0, 1, math.MaxUint32, math.MaxInt64, 1<<63, math.MaxUint64))
	expectDrawn(t, eachOf[int8](math.MinInt8, math.MaxInt8))
	floats := eachOf(math.Inf(1), math.Inf(-1), math.MaxFloat64, math.SmallestNonzeroFloat64, 0.1, -1)
	floats["NaN"] = math.IsNaN
	floats["+0"] = func(f float64) bool { return f == 0 && !math.Signbit(f) }
	floats["-0"] = func(f float64) bool { return f == 0 && math.Signbit(f) }
	expectDrawn(t, floats)
}

func TestEveryValueOfARangeIsDrawn(t *testing.T) {
	for _, r := range [][2]int{{0, 1}, {-3, 60}, {-300, -100}, {1000, 1300}} {
		var all []int
		for v := r[0]; v <= r[1]; v++ {
			all = append(all, v)
		}
		expectDrawn(t, eachOf(all...), hegel.Use(gen.Range(r[0], r[1])))
	}
	everyByte, everyBit := map[string]func([]byte) bool{}, map[string]func(uint64) bool{}
	for i := range 256 {
		everyByte[fmt.Sprint("byte ", i)] = func(b []byte) bool { return slices.Contains(b, byte(i)) }
		everyBit[fmt.Sprint("ends of ", i)] = func(v uint64) bool { return v>>60<<4|v&15 == uint64(i) }
	}
	expectDrawn(t, everyByte)
	expectDrawn(t, everyBit)
}

func TestAwkwardTextIsDrawn(t *testing.T) {
	texts := map[string]func(string) bool{
		"empty": func(s string) bool { return s == "" },
		"long":  func(s string) bool { return len(s) > 250 },
	}
	for _, part := range []string{"\r\n", "../", `\n`, `""`, "%20", "null", "\x00", "aaaaaaaa", "\ufffd"} {
		texts[fmt.Sprintf("%q", part)] = func(s string) bool { return strings.Contains(s, part) }
	}
	for size := 2; size <= utf8.UTFMax; size++ {
		texts[fmt.Sprint("a rune of ", size)] = func(s string) bool {
			return strings.ContainsFunc(s, func(r rune) bool { return utf8.RuneLen(r) == size })
		}
	}
	expectDrawn(t, texts)
	expectDrawn(t, map[string]func([]byte) bool{
		"nil":       func(b []byte) bool { return b == nil },
		"empty":     func(b []byte) bool { return b != nil && len(b) == 0 },
		"CRLF":      func(b []byte) bool { return bytes.Contains(b, []byte("\r\n")) },
		"not UTF-8": func(b []byte) bool { return !utf8.Valid(b) },
		"128 bytes": func(b []byte) bool { return len(b) == 128 },
	})
}

func TestRelatedValuesAreDrawn(t *testing.T) {
	type related struct {
		A, B, C int64
		Text    string
	}
	large := func(v int64) bool { return v > 1000 && v < 1<<60 }
	expectDrawn(t, map[string]func(related) bool{
		"equal":            func(r related) bool { return large(r.A) && r.A == r.C },
		"adjacent":         func(r related) bool { return large(r.A) && r.B == r.A+1 },
		"a sum":            func(r related) bool { return large(r.A) && large(r.B) && r.A != r.B && r.C == r.A+r.B },
		"equal modulo":     func(r related) bool { return large(r.A) && r.A != r.B && (r.A-r.B)%1000 == 0 },
		"a length":         func(r related) bool { return r.C > 50 && int64(len(r.Text)) == r.C },
		"small with limit": func(r related) bool { return r.A == 1 && r.B == math.MaxInt64 },
	})
}

func TestStatedLengthsAreReachedWithinOtherValues(t *testing.T) {
	wrapped := gen.Slice(gen.Of[bool](), 0, 40)
	for range 3 {
		wrapped = gen.Filter(wrapped, func([]bool) bool { return true })
	}
	expectDrawn(t, map[string]func([][]bool) bool{
		"40 within a list": func(lists [][]bool) bool {
			return slices.ContainsFunc(lists, func(l []bool) bool { return len(l) == 40 })
		},
	}, hegel.Use(wrapped))
}

type weighed struct {
	_     struct{} `hegel:"rule=Heavy,weight=6"`
	_     struct{} `hegel:"rule=Middling,weight=3"`
	Calls *[3]int  `hegel:"shared"`
}

func (w *weighed) Rule_Heavy()    { w.Calls[0]++ }
func (w *weighed) Rule_Middling() { w.Calls[1]++ }
func (w *weighed) Rule_Light()    { w.Calls[2]++ }

type heavilyWeighed struct {
	_     struct{} `hegel:"rule=Heavy,weight=90"`
	_     struct{} `hegel:"rule=Middling,weight=9"`
	Calls *[3]int  `hegel:"shared"`
}

func (w *heavilyWeighed) Rule_Heavy()    { w.Calls[0]++ }
func (w *heavilyWeighed) Rule_Middling() { w.Calls[1]++ }
func (w *heavilyWeighed) Rule_Light()    { w.Calls[2]++ }

func TestWeightsHoldOnAverage(t *testing.T) {
	var calls [3]int
	for machine, shares := range map[any][3]float64{&weighed{Calls: &calls}: {0.6, 0.3, 0.1}, &heavilyWeighed{Calls: &calls}: {0.9, 0.09, 0.01}} {
		calls = [3]int{}
		expectPass(t, checkSeeded(machine, hegel.Cases(20_000)))
		for i, want := range shares {
			if got := float64(calls[i]) / float64(calls[0]+calls[1]+calls[2]); math.Abs(got/want-1) > 0.25 {
				t.Errorf("%T: rule %d has a share of %.3f, want %v", machine, i, got, want)
			}
		}
	}
}

// A pairing notes each call together with the one before it.
type pairing struct {
	Seen map[[2]int]bool `hegel:"shared"`
	last int
}

func (p *pairing) note(rule, key int, flag bool) {
	call := 1 + rule*8 + key*2
	if flag {
		call++
	}
	p.Seen[[2]int{p.last, call}], p.last = true, call
}

func (p *pairing) Rule_A(key int, flag bool) { p.note(0, key, flag) }
func (p *pairing) Rule_B(key int, flag bool) { p.note(1, key, flag) }
func (p *pairing) Rule_C(key int, flag bool) { p.note(2, key, flag) }

func TestAnyCallFollowsAnyOther(t *testing.T) {
	const calls = 3 * 4 * 2
	seen := map[[2]int]bool{}
	expectPass(t, checkSeeded(&pairing{Seen: seen}, hegel.Cases(10_000), hegel.Use(gen.Range(0, 3))))
	if want := (calls + 1) * calls; len(seen) != want {
		t.Errorf("%d of %d pairs", len(seen), want)
	}
}

// A tank fails once it has held 20 different keys, and then lost half of them.
type tank struct {
	keys []int
	most int
}

func (m *tank) Rule_Look(int) {}

func (m *tank) Rule_Add(key int) {
	if !slices.Contains(m.keys, key) {
		m.keys = append(m.keys, key)
	}
	m.most = max(m.most, len(m.keys))
}

func (m *tank) Rule_Remove(key int) {
	m.keys = slices.DeleteFunc(m.keys, func(k int) bool { return k == key })
}

func (m *tank) Invariant_Always_Wet() bool { return m.most < 20 || len(m.keys) > m.most/2 }

func TestCollectionsFillAndDrain(t *testing.T) {
	expectFailure(t, checkSeeded(&tank{}, hegel.Cases(200_000)))
}

func TestRejectedArgumentsAreDrawnInOtherWays(t *testing.T) {
	const cases = 5000
	completed := 0
	expectPass(t, hegel.CheckAll(func(t *hegel.T, n int64) {
		t.Assume(n%2 == 1)
		completed++
	}, hegel.Seed(1), hegel.Cases(cases)))
	if completed < cases*99/100 {
		t.Errorf("%d of %d cases found an odd number", completed, cases)
	}
}
