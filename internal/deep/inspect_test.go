package deep_test

import (
	"os"
	"reflect"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/hegel/hegel/internal/deep"
)

func TestInspect(t *testing.T) {
	type store struct{ idle, done chan int }
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	m := &struct {
		raw   [2]unsafe.Pointer
		timer *time.Timer
		store *store
		outs  []any
		hooks map[string]func()
	}{
		[2]unsafe.Pointer{1: unsafe.Pointer(t)}, timer, &store{idle: nil, done: make(chan int)},
		[]any{1, os.Stdout}, map[string]func(){"a": t.Fail, "b": t.Fail},
	}
	want := []deep.Finding{
		{Path: "M.raw[1]", What: "an unsafe pointer"},
		{Path: "M.timer", What: "a timer"},
		{Path: "M.store.done", What: "a channel"},
		{Path: "M.outs[1]", What: "an open file"},
		{Path: "M.hooks[…]", What: "a func"},
	}
	if got := copier.Inspect(reflect.ValueOf(m), "M"); !slices.Equal(got.Unsafe, want) || !got.HoldsPointers {
		t.Errorf("got %v, want %v and pointers", got, want)
	}
	many := slices.Repeat([]func(){t.Fail}, 1000)
	check(t, len(copier.Inspect(reflect.ValueOf(many), "M").Unsafe) == 10, "findings are bounded")
}

func TestOnlyPointersOutOfTheValueMayBeSentinels(t *testing.T) {
	m := &struct {
		items []int
		inner *[]int
		err   error
	}{items: []int{1}, err: os.ErrClosed}
	m.inner = &m.items
	check(t, !copier.Inspect(reflect.ValueOf(m), "M").HoldsPointers, "no copied pointer leaves the value")
}
