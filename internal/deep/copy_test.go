package deep_test

import (
	"container/list"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unique"

	"github.com/hegel/hegel/internal/deep"
)

var copier = deep.New(deep.Shared{})

func clone[T any](v T) T { return copier.Clone(reflect.ValueOf(v)).Interface().(T) }

func check(t *testing.T, ok bool, claim string) {
	t.Helper()
	if !ok {
		t.Error("false:", claim)
	}
}

func TestCloneList(t *testing.T) {
	type machine struct {
		middle *list.Element
		list   list.List
	}
	m := &machine{}
	m.list.PushBack(1)
	m.middle = m.list.PushBack(2)
	m.list.PushBack(3)
	c := clone(m)
	c.list.Remove(c.middle)
	check(t, c.list.Len() == 2 && c.list.Front().Next().Value == 3 && c.list.Back().Next() == nil, "the copy works")
	check(t, m.list.Len() == 3 && m.list.Front().Next() == m.middle, "the original is unchanged")
}

func TestCloneAliases(t *testing.T) {
	type cell struct {
		name string
		n    int
	}
	type machine struct {
		field      *int
		element    *cell
		low, high  []cell
		array      *[2]cell
		a, b       map[string]int
		byAddress  map[*cell]any
		empty, nul []int
	}
	cells := []cell{5: {name: "last"}}
	m := &machine{field: &cells[2].n, element: &cells[2], low: cells[:1:3], high: cells[2:4], array: (*[2]cell)(cells[4:]), a: map[string]int{}, empty: []int{}}
	m.b, m.byAddress = m.a, map[*cell]any{m.element: [2]*int{m.field}}
	c := clone(m)
	*c.field, c.a["k"] = 7, 1
	check(t, c.element.n == 7 && c.high[0].n == 7 && c.low[:3][2].n == 7, "interior pointers alias")
	check(t, &c.high[:4][2] == &c.array[0], "spare capacity aliases")
	check(t, len(c.low) == 1 && cap(c.low) == 3 && cap(c.high) == 4, "lengths and capacities are kept")
	check(t, c.b["k"] == 1, "maps alias")
	check(t, c.byAddress[c.element] == [2]*int{c.field}, "keys and boxed values are redirected")
	check(t, c.empty != nil && c.nul == nil, "nil differs from empty")
	check(t, cells[2].n == 0 && len(m.a) == 0, "the original is unchanged")
}

func TestCloneMaps(t *testing.T) {
	type id int
	byID, wide := map[id]string{}, map[int16][]int{}
	for i := range 1000 {
		byID[id(i)], wide[int16(i)] = fmt.Sprint(i), []int{i}
	}
	for _, m := range []any{byID, wide, map[int8]bool{-1: true}, map[string]struct{}{"a": {}}, map[bool]int{true: 1}, map[any]struct{}{1: {}}} {
		c := clone(m)
		check(t, reflect.DeepEqual(m, c), fmt.Sprintf("a %T is copied", m))
		reflect.ValueOf(c).Clear()
		check(t, reflect.ValueOf(m).Len() > 0, "the original is unchanged")
	}
	check(t, len(clone(map[float64]int{math.NaN(): 1, math.NaN(): 2})) == 2, "NaN keys are kept")
}

func TestCloneStandardTypes(t *testing.T) {
	type machine struct {
		pointer      atomic.Pointer[int]
		value        atomic.Value
		used, unused sync.Map
		pool         sync.Pool
		text         strings.Builder
		mu           sync.Mutex
		cond         *sync.Cond
		none         *struct{}
	}
	m, n := &machine{none: &struct{}{}}, new(int)
	m.pointer.Store(n)
	m.value.Store(n)
	m.used.Store(n, m)
	m.pool.Put(n)
	m.text.WriteString("a")
	m.cond = sync.NewCond(&m.mu)
	m.cond.Signal()
	check(t, copier.Inspect(reflect.ValueOf(m), "m").Unsafe == nil, "all of it is plain data")

	c := clone(m)
	c.text.WriteString("b")
	c.cond.Signal()
	c.unused.Store(1, 1)
	self, _ := c.used.LoadAndDelete(c.pointer.Load())
	check(t, c.pointer.Load() != n && c.value.Load() == c.pointer.Load(), "atomics are followed")
	check(t, self == c && c.cond.L == &c.mu && c.none != nil, "self-references are redirected")
	check(t, c.pool.Get() == nil && c.text.String() == "ab", "pool and builder work")
	_, kept := m.used.Load(n)
	check(t, kept && m.text.String() == "a", "the original is unchanged")
}

func TestCloneKeepsIdentities(t *testing.T) {
	all := []any{
		io.EOF, fmt.Errorf("a: %w", io.EOF), fmt.Errorf("%w %w", io.EOF, io.EOF), errors.Join(io.EOF),
		time.Now(), time.Local, reflect.TypeFor[int](), unique.Make("a"), regexp.MustCompile("a"), make(chan int),
	}
	for i, c := range clone(all) {
		check(t, c == all[i], fmt.Sprintf("a %T is not copied", c))
	}
}

func TestShared(t *testing.T) {
	type handle struct{ done chan int }
	type machine struct {
		server  *handle `shared:""`
		handles []any
		own     *int
	}
	sharing := deep.New(deep.Shared{
		Field: func(f reflect.StructField) bool { return f.Tag != "" },
		Type:  func(t reflect.Type) bool { return t == reflect.TypeFor[*strings.Builder]() },
	})
	m := &machine{&handle{make(chan int)}, []any{&strings.Builder{}}, new(int)}
	c := sharing.Clone(reflect.ValueOf(m)).Interface().(*machine)
	check(t, c.server == m.server && c.handles[0] == m.handles[0] && c.own != m.own, "only shared values are shared")
	check(t, sharing.Inspect(reflect.ValueOf(m), "m").Unsafe == nil, "shared values are not inspected")
	before, _ := sharing.Fingerprint(nil, reflect.ValueOf(m))
	c.handles[0] = &strings.Builder{}
	after, exact := sharing.Fingerprint(nil, reflect.ValueOf(c))
	check(t, exact && string(before) != string(after), "shared values are fingerprinted by identity")
}

func TestCopyUnexportedField(t *testing.T) {
	type ring struct {
		store [3]int
		live  []int
	}
	var from, to struct{ ring ring }
	from.ring.live = append(from.ring.store[:0], 5)
	src, dst := reflect.ValueOf(&from).Elem().Field(0), reflect.ValueOf(&to).Elem().Field(0)
	copier.Copy(dst, src)
	check(t, &to.ring.live[0] == &to.ring.store[0] && to.ring.live[0] == 5, "the copy points into itself")
	c := copier.Clone(src).Addr().Interface().(*ring)
	check(t, &c.live[0] == &c.store[0], "so does a clone")
	check(t, copier.Clone(reflect.ValueOf(from).Field(0)).Interface().(ring).live[0] == 5, "an unaddressable field is cloned")
	deep.Exposed(dst).SetZero()
	check(t, to.ring.live == nil, "an exposed field can be set")
}

func TestSnapshotLeavesSpareCapacityAlone(t *testing.T) {
	log := make([]int, 1, 2)
	var wg sync.WaitGroup
	wg.Go(func() { log[:2][1] = 1 }) // A read of it would fail under -race.
	c := copier.Snapshot(reflect.ValueOf(log)).Interface().([]int)
	wg.Wait()
	check(t, len(c) == 1 && cap(c) == 1 && &c[0] != &log[0], "only the elements are copied")
}

type link struct {
	next *link
	n    int
}

func chain(length int) (head *link) {
	for n := range length {
		head = &link{head, n}
	}
	return head
}

func TestLongChains(t *testing.T) {
	const length = 200_000
	head, count := chain(length), 0
	for a, b := head, clone(head); b != nil && a != b && a.n == b.n; a, b = a.next, b.next {
		count++
	}
	check(t, count == length, "every link is copied")

	// Visiting every suffix in full would take hours.
	array, suffixes := make([]*int, length), make([][]*int, length)
	for i := range array {
		array[i], suffixes[i] = new(i), array[length-1-i:]
	}
	c := clone(suffixes)
	check(t, &c[0][0] == &c[length-1][length-1] && c[0][0] != array[length-1] && *c[length-1][5] == 5, "suffixes share one copy")
}

func TestFlat(t *testing.T) {
	for _, v := range []any{1, "a", [2]struct{ s string }{}, time.Time{}, struct{}{}} {
		check(t, deep.Flat(reflect.TypeOf(v)), fmt.Sprintf("%T is flat", v))
	}
	for _, v := range []any{[]int{}, new(int), [1]any{}, map[int]int{}, func() {}, struct{ c chan int }{}} {
		check(t, !deep.Flat(reflect.TypeOf(v)), fmt.Sprintf("%T is not flat", v))
	}
}
