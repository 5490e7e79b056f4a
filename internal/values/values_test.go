package values

import (
	"io"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

type (
	id   uint16
	nest []nest
	tree struct {
		Left, Right *tree
		Kids        []tree
		Named       map[string]tree
	}
	everything struct {
		B    bool
		C    complex64
		D    complex128
		F    float32
		P    uintptr
		s    string
		Data []byte
		Grid [2][3]int8
		Keys map[float64]id
		Any  any
		When time.Time
		Wait *time.Duration
		None struct{}
	}
	limited struct {
		Small  int8           `hegel:"min=-3,max=5"`
		Huge   uint64         `hegel:"min=18446744073709551610"`
		Ratio  float32        `hegel:"min=0.1,max=0.3"`
		Up     float64        `hegel:"min=0"`
		Word   string         `hegel:"alphabet=aé,minlen=1,maxlen=3"`
		Mode   string         `hegel:"oneof=r|w"`
		IDs    []id           `hegel:"oneof=7|0x10,minlen=2,maxlen=4"`
		Hex    []byte         `hegel:"alphabet=01"`
		Ptr    *int           `hegel:"max=-1"`
		Full   map[bool]int32 `hegel:"minlen=2,min=1,max=2"`
		Wait   time.Duration  `hegel:"min=1ms,max=1h"`
		Day    time.Time      `hegel:"min=2024-01-31,max=2024-02-01T00:00:00Z"`
		Reader io.Reader      `hegel:"-"`
		count  atomic.Int64
		mu     sync.Mutex
		_      int
	}
)

func between[T Number](v, lo, hi T) bool { return lo <= v && v <= hi }

func (l *limited) obeysTags() bool {
	day := time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)
	return between(l.Small, -3, 5) && l.Huge >= math.MaxUint64-5 && between(l.Ratio, 0.1, 0.3) &&
		between(l.Up, 0, math.MaxFloat64) && strings.Trim(l.Word, "aé") == "" && between(utf8.RuneCountInString(l.Word), 1, 3) &&
		(l.Mode == "r" || l.Mode == "w") && between(len(l.IDs), 2, 4) &&
		!slices.ContainsFunc(l.IDs, func(v id) bool { return v != 7 && v != 16 }) &&
		strings.Trim(string(l.Hex), "01") == "" && (l.Ptr == nil || *l.Ptr < 0) &&
		between(l.Full[false], 1, 2) && between(l.Full[true], 1, 2) && between(l.Wait, time.Millisecond, time.Hour) &&
		between(l.Day.Sub(day), 0, 24*time.Hour) && l.Reader == nil && l.count.Load() == 0 && l.mu.TryLock()
}

func TestTypes(t *testing.T) {
	check(t, Of[everything](), func(e everything) bool {
		_, err := e.When.MarshalJSON()
		for k := range e.Keys {
			if math.IsNaN(k) {
				return false
			}
		}
		return utf8.ValidString(e.s) && e.Any != nil && err == nil
	})
	check(t, Of[*limited](), func(l *limited) bool { return l == nil || l.obeysTags() })
	check(t, Of[tree](), nil)
	check(t, Of[nest](), nil)
}

func TestSimplestValues(t *testing.T) {
	s := engine.NewSource(1)
	s.Follow(nil)
	want := everything{Any: 0, When: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	if got := Of[everything]().Draw(s); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestStaleValuesAreReplacedNotModified(t *testing.T) {
	type holder struct {
		List []int `hegel:"minlen=1,min=5"`
		Map  map[int]int
		Ptr  *int `hegel:"min=5"`
		Left int  `hegel:"-"`
	}
	fill, _ := (*Scope)(nil).For(reflect.TypeFor[holder](), tags.Limits{})
	for seed := range uint64(50) {
		old := holder{make([]int, 1, 200), map[int]int{}, new(int), 9}
		h := old
		fill(engine.NewSource(seed), raw.Of(&h))
		if old.List[0] != 0 || len(old.Map) != 0 || *old.Ptr != 0 || h.Left != 0 {
			t.Fatalf("old %+v, new %+v", old, h)
		}
	}
}

func TestDefaultAlphabet(t *testing.T) {
	if n := utf8.RuneCountInString(printable + controls + awkward); n != listed || len(printable) != 96 {
		t.Errorf("%d listed, %d printable", n, len(printable))
	}
	for r := range rune(utf8.RuneSelf) {
		if !slices.Contains(listedRunes[:], r) {
			t.Errorf("%q is missing", r)
		}
	}
	if slices.Contains(slices.Concat(slices.Concat(anyRune.Themes, anyRune.Words)...), -1) {
		t.Error("a theme or a word has a character that is not listed")
	}
	if last := defaultRune(allUnicode - 1); last != utf8.MaxRune {
		t.Errorf("ends at %U", last)
	}
	counts := map[string]int{}
	for seed := range uint64(5000) {
		text := Of[string]().Draw(engine.NewSource(seed))
		for _, part := range []string{"/", ".", " ", "\x00"} {
			counts[part] += min(1, strings.Count(text, part))
		}
	}
	if min(counts["/"], counts["."], counts[" "]) < 100 || counts["\x00"] == 0 {
		t.Errorf("in 5000 strings: %#v", counts)
	}
}

func TestErrorsGivePathAndMend(t *testing.T) {
	type inner struct{ Done chan int }
	type outer struct{ Jobs []inner }
	type misspelt struct {
		N int `hegel:"mxa=1"`
	}
	type loop *loop
	for _, c := range []struct {
		of     any
		limits tags.Limits
		want   string
	}{
		{outer{}, tags.Limits{}, `values.outer.Jobs[i].Done: cannot generate chan int; give it a generator with hegel.Use, or leave`},
		{misspelt{}, tags.Limits{}, `values.misspelt.N: tag hegel:"mxa=1"`},
		{new(big.Int), tags.Limits{}, "cannot generate big.Int"},
		{0, tags.Limits{Min: "5", Max: "1"}, "min=5 is above max=1"},
		{int8(0), tags.Limits{Max: "128"}, "from -128 to 127"},
		{uint8(0), tags.Limits{Min: "-1"}, "from 0 to 255"},
		{0.0, tags.Limits{Min: "NaN"}, "does not fit float64"},
		{0, tags.Limits{Alphabet: "ab"}, "alphabet does not apply to int"},
		{"", tags.Limits{Max: "3"}, "maxlen"},
		{"", tags.Limits{MinLen: "2000000"}, "from 0 to 1048576"},
		{time.Second, tags.Limits{Max: "5"}, "with a unit"},
		{time.Time{}, tags.Limits{Min: "soon"}, "2024-01-31"},
		{map[bool]int{}, tags.Limits{MinLen: "3"}, "only 2 values"},
		{nest{}, tags.Limits{Min: "1"}, "holds nothing"},
		{loop(nil), tags.Limits{MaxLen: "1"}, "holds nothing"},
		{outer{}, tags.Limits{Min: "1"}, "min does not apply"},
	} {
		fill, err := NewScope(nil).For(reflect.TypeOf(c.of), c.limits)
		if fill != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T %+v: got %v, want %q", c.of, c.limits, err, c.want)
		}
	}
}

func TestOverrides(t *testing.T) {
	type subject struct {
		Even   []int `hegel:"maxlen=9"`
		Odd    int   `hegel:"oneof=1|3"`
		Bytes  []byte
		Reader io.Reader
	}
	even := func(n int) bool { return n%2 == 0 }
	scope := NewScope([]Override{
		Filter(Of[int](), even).Override(),
		Range[byte](7, 7).Override(),
		OneOf([]io.Reader{strings.NewReader("")}).Override(),
	})
	var wg sync.WaitGroup
	for seed := range uint64(200) {
		wg.Go(func() {
			s := engine.NewSource(seed)
			s.Scope = scope
			v := Of[subject]().Draw(s)
			if slices.ContainsFunc(v.Even, func(n int) bool { return !even(n) }) || even(v.Odd) || v.Reader == nil ||
				strings.Trim(string(v.Bytes), "\a") != "" || !even(Of[int]().Draw(s)) {
				t.Errorf("got %+v", v)
			}
		})
	}
	wg.Wait()

	s := engine.NewSource(1)
	scope = NewScope([]Override{Filter(Of[int](), func(int) bool { return false }).Override()})
	s.Scope = scope
	if _, ok := attempt(s, Of[int]()); ok || s.Scope != scope {
		t.Error("a rejection should leave the scope as it was")
	}
}
