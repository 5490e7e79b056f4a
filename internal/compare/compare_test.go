package compare_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand"
	"net"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hegel/hegel/internal/compare"
)

type (
	box[T any] struct{ v T }
	word       struct{ text string }
	link       struct {
		next *link
		n    int
	}
)

func (w *word) Equal(other *word) bool { return strings.EqualFold(w.text, other.text) }

func equal(got, want any, handles compare.Handles) bool {
	return compare.Equal(reflect.ValueOf(got), reflect.ValueOf(want), handles)
}

func chain(length, last int) *link {
	head := &link{n: last}
	for range length {
		head = &link{next: head}
	}
	return head
}

type event struct {
	at   time.Time
	next *event
}

func timeline(length int, last time.Time) *event {
	head := &event{at: last}
	for range length {
		head = &event{next: head}
	}
	return head
}

type tree struct {
	weight   float64
	children []tree
}

// tower has 2^height paths to its one leaf.
func tower(height int, leaf float64) tree {
	top := tree{weight: leaf}
	for range height {
		top = tree{children: []tree{top, top}}
	}
	return top
}

func ring(n int) *link {
	l := &link{n: n}
	l.next = &link{next: l}
	return l
}

func TestEqual(t *testing.T) {
	now, nan := time.Now(), math.NaN()
	for _, c := range []struct {
		name      string
		got, want any
		equal     bool
	}{
		{"nils", nil, nil, true},
		{"nil and zero", nil, 0, false},
		{"types", []any{1}, []any{int8(1)}, false},
		{"unexported fields", box[uint8]{1}, box[uint8]{2}, false},
		{"NaN", box[complex128]{complex(nan, 1)}, box[complex128]{complex(nan, 1)}, true},
		{"nil and empty slice", []byte(nil), []byte{}, false},
		{"nil and empty map", map[int]int(nil), map[int]int{}, false},
		{"bytes", box[[]byte]{[]byte("a")}, box[[]byte]{[]byte("b")}, false},
		{"typed nil", []any{nil}, []any{(*int)(nil)}, false},
		{"times", box[time.Time]{now}, box[time.Time]{now.UTC()}, true},
		{"time pointers", &now, new(now.Add(1)), false},
		{"addresses", net.IP{1, 2, 3, 4}, net.IPv4(1, 2, 3, 4), true},
		{"pointer receiver", &word{"a"}, &word{"A"}, true},
		{"pointer receiver of a value", box[word]{word{"a"}}, box[word]{word{"A"}}, true},
		{"nil receiver", (*word)(nil), &word{}, false},
		{"wrapped error", box[error]{io.EOF}, box[error]{fmt.Errorf("a: %w", io.EOF)}, true},
		{"error message", errors.New("EOF"), fmt.Errorf("%w", io.EOF), true},
		{"other error", io.EOF, io.ErrClosedPipe, false},
		{"no error", []error{nil}, []error{io.EOF}, false},
		{"nil error pointer", (*fs.PathError)(nil), io.EOF, false},
		{"errors that panic", &fs.PathError{}, &fs.PathError{}, true},
		{"funcs", t.Fail, t.FailNow, true},
		{"nil channel", make(chan int), (chan int)(nil), false},
		{"map values", box[map[int]int]{map[int]int{1: 1}}, box[map[int]int]{map[int]int{1: 2}}, false},
		{"map keys", map[int]int{1: 1}, map[int]int{2: 1}, false},
		{"NaN keys", map[float64]int{nan: 1, math.NaN(): 2}, map[float64]int{nan: 2, math.NaN(): 1}, true},
		{"time keys", map[time.Time]int{now: 1}, map[time.Time]int{now.UTC(): 1}, true},
		{"pointer keys", map[*int]int{new(1): 1, new(1): 2}, map[*int]int{new(1): 2, new(1): 1}, true},
		{"a key pairs once", map[*int]int{new(1): 1, new(1): 1}, map[*int]int{new(1): 1, new(2): 1}, false},
		{"cycles", ring(1), ring(1), true},
		{"other cycles", ring(1), ring(2), false},
		{"long chains", chain(50_000, 1), chain(50_000, 1), true},
		{"long chains for cmp", timeline(50_000, now), timeline(50_000, now.UTC()), true},
		{"other long chains for cmp", timeline(50_000, now), timeline(50_000, now.Add(1)), false},
		{"shared subtrees", tower(200, nan), tower(200, nan), true},
		{"other shared subtrees", tower(200, 1), tower(200, 2), false},
		{"missing key", map[int]any{1: nil}, map[int]any{2: nil}, false},
		{"other long chains", chain(50_000, 1), chain(50_000, 2), false},
	} {
		if equal(c.got, c.want, nil) != c.equal || equal(c.want, c.got, nil) != c.equal {
			t.Errorf("%s: want %v both ways", c.name, c.equal)
		}
	}
}

func TestInterfaceEqualsWhatItHolds(t *testing.T) {
	for _, v := range []any{1, &word{"a"}, (*word)(nil), []int{1}} {
		inside, bare := reflect.ValueOf(&v).Elem(), reflect.ValueOf(v)
		if !compare.Equal(inside, bare, nil) || !compare.Equal(bare, inside, nil) {
			t.Errorf("%#v differs from an interface that holds it", v)
		}
	}
}

type record struct {
	Flag  bool
	Items []bool
	Index map[bool]*bool
}

func TestEqualAgreesWithCmpOnPlainData(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	var records []record
	for range 100 {
		v, _ := quick.Value(reflect.TypeFor[record](), r)
		rec := v.Interface().(record)
		rec.Items = rec.Items[:min(len(rec.Items), r.Intn(2))]
		records = append(records, rec)
	}
	for _, a := range records {
		for _, b := range records {
			if equal(a, b, nil) != cmp.Equal(a, b) {
				t.Fatalf("%v and %v: want %v", a, b, cmp.Equal(a, b))
			}
		}
	}
}

type id string

// partners pairs the system's ids with the model's ints.
type partners map[id]int64

func (partners) Is(t reflect.Type) bool { return t == reflect.TypeFor[id]() }

func (p partners) Match(got, want reflect.Value) bool {
	handle := got.Interface().(id)
	for known, partner := range p {
		if known == handle || partner == want.Int() {
			return known == handle && partner == want.Int()
		}
	}
	p[handle] = want.Int()
	return true
}

func TestHandles(t *testing.T) {
	p := partners{}
	for i, c := range []struct {
		got, want any
		equal     bool
	}{
		{id("a"), 1, true},
		{[]id{"b", "a"}, []int{2, 1}, true},
		{[]id{"a", "b"}, []int{2, 1}, false},
		{&box[id]{"b"}, &box[int]{2}, true},
		{[]any{id("b")}, []any{1}, false},
		{map[id]bool{"a": true, "b": true}, map[int]bool{1: true, 2: true}, true},
		{map[id]bool{"a": true, "b": false}, map[int]bool{1: false, 2: true}, false},
		{map[id]string{"c": "x", "d": "y", "e": "z"}, map[int]string{3: "x", 4: "y", 5: "z"}, true},
		{[]id{"c", "d", "e"}, []int{3, 4, 5}, true},
		{[]int{}, []string{}, false},
	} {
		if equal(c.got, c.want, p) != c.equal {
			t.Errorf("step %d: %v and %v: want %v", i, c.got, c.want, c.equal)
		}
	}
}

func BenchmarkEqual(b *testing.B) {
	for _, shape := range []struct {
		name string
		make func() any
	}{
		{"int", func() any { return 1 }},
		{"slice", func() any { return []int{1, 2, 3, 4, 5, 6, 7, 8} }},
		{"record", func() any { return &record{true, []bool{true}, map[bool]*bool{true: new(true)}} }},
	} {
		got, want := shape.make(), shape.make()
		b.Run(shape.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				equal(got, want, nil)
			}
		})
		b.Run(shape.name+" by cmp", func(b *testing.B) {
			for b.Loop() {
				cmp.Equal(got, want)
			}
		})
	}
}
