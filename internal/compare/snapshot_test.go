package compare_test

import (
	"io/fs"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hegel/hegel/internal/compare"
	"github.com/hegel/hegel/internal/deep"
)

var copier = deep.New(deep.Shared{})

func snapshot(t *testing.T, v any) any {
	t.Helper()
	s, err := compare.Snapshot(copier, reflect.ValueOf(v))
	if err != nil {
		t.Fatal(err)
	}
	return s.Interface()
}

func TestSnapshotCopiesAllButErrors(t *testing.T) {
	items, err := []int{1}, &fs.PathError{Op: "open"}
	s := snapshot(t, []any{items, err}).([]any)
	items[0] = 2
	if s[0].([]int)[0] != 1 || s[1] != any(err) || snapshot(t, err) != any(err) {
		t.Errorf("got %v", s)
	}
}

func TestSnapshotCollectsIterators(t *testing.T) {
	reusing := func(yield func([]int) bool) {
		for buf := []int{0}; buf[0] < 2 && yield(buf); {
			buf[0]++
		}
	}
	type pair = struct {
		Key   int
		Value []string
	}
	for _, c := range []struct{ v, want any }{
		{iter.Seq[int](nil), []int(nil)},
		{slices.Values([]int{}), []int{}},
		{slices.Values([]any{nil, 1}), []any{nil, 1}},
		{reusing, [][]int{{0}, {1}}},
		{slices.All([]iter.Seq[string]{strings.FieldsSeq("a b")}), []pair{{0, []string{"a", "b"}}}},
	} {
		if got := snapshot(t, c.v); !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %#v, want %#v", got, c.want)
		}
	}
}

func TestSnapshotRefusesEndlessIterator(t *testing.T) {
	endless := func(yield func(int) bool) {
		for yield(0) {
		}
	}
	if _, err := compare.Snapshot(copier, reflect.ValueOf(endless)); err == nil || !strings.Contains(err.Error(), "1048576 items") {
		t.Errorf("got %v", err)
	}
}
