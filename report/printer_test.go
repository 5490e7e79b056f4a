package report

import (
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

type (
	SliceQueue struct {
		mu    sync.Mutex //nolint:unused // must not be printed
		cap   int
		items []int
	}
	Node struct {
		V    int
		Next *Node
	}
	Box[T any] struct{ v T }
	ID         string
	says       string
	byPointer  struct{ n int }
	panics     struct{ n int }
	exits      struct{ n int }
	terse      struct{ hidden int }
	locked     struct{ mu sync.Mutex }
)

func (s says) String() string     { return string(s) }
func (*byPointer) String() string { return "by pointer" }
func (panics) String() string     { panic("no") }
func (exits) String() string      { runtime.Goexit(); return "" }
func (terse) String() string      { return "terse" }

func (l *locked) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return "locked"
}

var pooled = Printer{Name: func(v reflect.Value) (string, bool) {
	return "v1", v.Type() == reflect.TypeFor[ID]()
}}

func count(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}

func TestValue(t *testing.T) {
	ring, loop, self := &Node{V: 1}, map[int]any{}, []any{nil}
	ring.Next, loop[0], self[0] = ring, loop, self
	shared := new(3)
	for _, c := range []struct {
		v    any
		want string
	}{
		{nil, `nil`},
		{3, `3`},
		{uint64(math.MaxUint64), `18446744073709551615`},
		{float32(0.1), `0.1`},
		{"a\n", `"a\n"`},
		{[]int{1, 2}, `[]int{1, 2}`},
		{[]int{}, `[]int{}`},
		{[]int(nil), `nil`},
		{[]byte("hi\xff"), `[]byte("hi\xff")`},
		{[2]uint8{1, 2}, `[2]uint8{1, 2}`},
		{&SliceQueue{cap: 2, items: []int{1}}, `&SliceQueue{cap: 2, items: {1}}`},
		{&Node{1, &Node{}}, `&Node{V: 1, Next: &Node{V: 0, Next: nil}}`},
		{map[int]string{10: "b", 9: "a", -1: ""}, `map[int]string{-1: "", 9: "a", 10: "b"}`},
		{map[Node]bool{{V: 2}: true, {V: 1}: false}, `map[Node]bool{{V: 1, Next: nil}: false, {V: 2, Next: nil}: true}`},
		{[]any{1, int8(1), 1.0, nil, (*Node)(nil), []int{}}, `[]any{1, int8(1), float64(1), nil, (*Node)(nil), []int{}}`},
		{[]*int{shared, shared}, `[]*int{&3, &3}`},
		{ring, `&Node{V: 1, Next: <cycle>}`},
		{loop, `map[int]any{0: <cycle>}`},
		{self, `[]any{<cycle>}`},
		{make(chan *Node), `<chan *Node>`},
		{func(...time.Duration) {}, `<func(...Duration)>`},
		{errors.New("a\nb"), `error("a\nb")`},
		{Box[time.Duration]{time.Second}, `Box[Duration]{v: 1s}`},
		{Box[error]{errors.ErrUnsupported}, `Box[error]{v: error("unsupported operation")}`},
		{Box[map[int]byPointer]{map[int]byPointer{1: {2}}}, `Box[map[int]byPointer]{v: {1: by pointer}}`},
		{Box[[]ID]{[]ID{"x"}}, `Box[[]ID]{v: {v1}}`},
		{says("a\n  2  Forged()\u2028"), `"a\n  2  Forged()\u2028"`},
		{says(""), `""`},
		{(*byPointer)(nil), `nil`},
		{panics{1}, `panics{n: 1}`},
		{exits{1}, `exits{n: 1}`},
	} {
		if got := pooled.Value(reflect.ValueOf(c.v)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestValueOutlivesAStuckStringMethod(t *testing.T) {
	t.Parallel()
	l := new(locked)
	l.mu.Lock()
	defer l.mu.Unlock()
	if got, want := pooled.Value(reflect.ValueOf([]*locked{l, l})), `[]*locked{&locked{}, &locked{}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHugeValuesAreCut(t *testing.T) {
	type vertex struct{ edges map[*vertex]bool }
	var chain *Node
	var doubling any
	keys, edges := map[int]int{}, map[*vertex]bool{}
	for i := range 200_000 {
		chain, keys[i] = &Node{i, chain}, i
	}
	for range 100 {
		doubling = []any{doubling, doubling}
		edges[&vertex{edges}] = true
	}
	long := strings.Repeat("\x00é", 1<<20)
	for i, v := range []any{chain, doubling, keys, edges, long, []byte(long), says(long), errors.New(long), make([]struct{}, math.MaxInt32)} {
		v := reflect.ValueOf(v)
		if got := pooled.Value(v); len(got) > 3*lineBudget || !strings.Contains(got, "…") || strings.Contains(got, "\n") {
			t.Errorf("value %d: %d bytes: %.2000s", i, len(got), got)
		}
		if got := pooled.Block(v); len(got) > 20*blockBudget {
			t.Errorf("block %d: %d bytes", i, len(got))
		}
	}
}

func TestBlock(t *testing.T) {
	type state struct {
		log   []int
		owner ID
		ttl   map[string]time.Duration
		nodes []Node
		index map[int]int
	}
	v := state{count(40), "x", map[string]time.Duration{"a\tb": time.Hour}, make([]Node, 5), map[int]int{}}
	for i := range 13 {
		v.index[i*10] = i
	}
	blocks := []string{pooled.Block(reflect.ValueOf(v)), pooled.Block(reflect.ValueOf(Node{}))}
	v.log = count(5000)
	golden(t, "block", strings.Join(append(blocks, pooled.Value(reflect.ValueOf(v))), "\n"))
}

func TestDiff(t *testing.T) {
	changed := count(100)
	changed[70] = -1
	long := strings.Repeat("x", 100)
	cyclic := func(n int) map[string]any {
		m := map[string]any{"pad": long, "n": n, "nan": math.NaN()}
		m["self"] = m
		return m
	}
	type pair struct {
		pad string
		v   any
	}
	now := time.Now()
	for _, c := range []struct {
		got, want any
		diff      []string
	}{
		{[]int{1}, []int{2}, nil},
		{count(100), count(100), nil},
		{changed, count(100), list("[70]: -1 != 70")},
		{slices.Delete(count(100), 40, 42), count(100), list("length 98 != 100", "[40:]: {} != {40, 41}")},
		{long + "a", long + "b", list(`[92:]: "xxxxxxxxa" != "xxxxxxxxb"`)},
		{[]byte(long + "a"), []byte(long), list(`[92:]: "xxxxxxxxa" != "xxxxxxxx"`)},
		{cyclic(1), cyclic(2), list(`["n"]: 1 != 2`)},
		{map[string]string{"a": "1", "p": long}, map[string]string{"b": "2", "p": long}, list(`["a"]: "1" != (missing)`, `["b"]: (missing) != "2"`)},
		{map[*int]string{new(1): long}, map[*int]string{new(1): long}, nil},
		{pair{long, 1}, pair{long, int8(1)}, list("v: 1 != int8(1)")},
		{pair{long, []int{}}, pair{long, []int(nil)}, list("v: []int{} != nil")},
		{pair{long, nil}, pair{long, &Node{}}, list("v: nil != &Node{V: 0, Next: nil}")},
		{pair{long, time.Second}, pair{long, time.Hour}, list("v: 1s != 1h0m0s")},
		{pair{long, ID("a")}, pair{long, ID("b")}, nil},
		{pair{long, now.Round(0)}, pair{long, now.Round(0)}, nil},
		{terse{1}, terse{2}, list("hidden: 1 != 2")},
	} {
		if got := pooled.Diff(reflect.ValueOf(c.got), reflect.ValueOf(c.want)); !slices.Equal(got, c.diff) {
			t.Errorf("got %q, want %q", got, c.diff)
		}
	}
}

func TestDiffIsBounded(t *testing.T) {
	var a, b *Node
	for range 100_000 {
		a, b = &Node{Next: a}, &Node{Next: b}
	}
	for _, c := range [][3]any{
		{count(1000), make([]int, 1000), "… and more differences"},
		{count(1 << 20), make([]int, 1<<20), "… and more differences"},
		{a, b, "… the rest is too large to compare"},
	} {
		diff := pooled.Diff(reflect.ValueOf(c[0]), reflect.ValueOf(c[1]))
		if len(diff) == 0 || len(diff) > maxDifferences+1 || diff[len(diff)-1] != c[2] {
			t.Errorf("got %q, want it to end with %q", diff, c[2])
		}
	}
}
