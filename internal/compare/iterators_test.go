package compare_test

import (
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/deep"
)

func freeze(v any) (any, error) {
	f := compare.Freezer{Copier: deep.New(deep.Shared{}), Shared: func(reflect.Type) bool { return false }}
	snapshot := f.Copier.Snapshot(reflect.ValueOf(&v).Elem())
	err := f.Freeze(snapshot)
	return snapshot.Interface(), err
}

type (
	seq  = iter.Seq[int]
	loop struct {
		items seq
		next  *loop
	}
	nest func(yield func(nest) bool)
)

func endless(yield func(int) bool) {
	for yield(0) {
	}
}

func TestIteratorsAreFrozenAndComparedAnywhere(t *testing.T) {
	for name, wrap := range map[string]func(seq) any{
		"alone":     func(s seq) any { return s },
		"struct":    func(s seq) any { return box[seq]{s} },
		"pointer":   func(s seq) any { return &box[any]{s} },
		"slice":     func(s seq) any { return []seq{nil, s} },
		"array":     func(s seq) any { return [1]any{box[seq]{s}} },
		"map":       func(s seq) any { return map[int]box[seq]{1: {s}} },
		"iterator":  func(s seq) any { return slices.All([]box[seq]{{s}}) },
		"in a ring": func(s seq) any { l := &loop{items: s}; l.next = l; return l },
	} {
		live := []int{1, 2}
		got, err := freeze(wrap(slices.Values(live)))
		if live[1] = 3; err != nil || !equal(got, wrap(slices.Values([]int{1, 2})), nil) {
			t.Errorf("%s: does not keep its items (%v)", name, err)
		}
		for i, other := range []seq{slices.Values(live), slices.Values(live[:1]), slices.Values([]int{1, 2, 3}), nil, endless} {
			if equal(got, wrap(other), nil) {
				t.Errorf("%s: equals other iterator %d", name, i)
			}
		}
	}
}

func TestIteratorMayReuseItsBuffer(t *testing.T) {
	reusing := func(yield func([]int) bool) {
		for buf := []int{0}; buf[0] < 2 && yield(buf); {
			buf[0]++
		}
	}
	got, _ := freeze(reusing)
	if items := compare.Items(reflect.ValueOf(got)).Interface(); !reflect.DeepEqual(items, [][]int{{0}, {1}}) || !equal(got, reusing, nil) {
		t.Errorf("got %v", items)
	}
}

func TestFreezeRefusesEndlessIterators(t *testing.T) {
	var bottomless nest
	bottomless = func(yield func(nest) bool) { yield(bottomless) }
	for _, v := range []any{endless, bottomless} {
		if _, err := freeze(v); err == nil || !strings.Contains(err.Error(), "1048576 items") {
			t.Errorf("%T: got %v", v, err)
		}
	}
}
