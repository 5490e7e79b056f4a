package stall_test

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hegel/hegel/internal/stall"
)

// lookUntil returns the first snapshot that satisfies ready.
func lookUntil(t *testing.T, busy []*stall.Token, ready func(stall.Snapshot) bool) stall.Snapshot {
	t.Helper()
	for range 10_000 {
		if s := stall.Look(busy); ready(s) {
			return s
		}
		time.Sleep(time.Millisecond)
	}
	t.Fatal("the expected snapshot never came")
	panic("unreachable")
}

func runs(frames []stall.Frame, function string) bool {
	return slices.ContainsFunc(frames, func(f stall.Frame) bool {
		return strings.HasSuffix(f.Function, function) && strings.HasSuffix(f.File, "stall_test.go") && f.Line > 0
	})
}

func descend(depth int, done chan struct{}) {
	if depth > 0 {
		descend(depth-1, done)
	}
	<-done
}

func TestLookTellsWorkersApart(t *testing.T) {
	done := make(chan struct{})
	defer close(done)
	var mu sync.Mutex
	mu.Lock()
	defer mu.Unlock()
	busy := start([]func(){func() { descend(500, done) }, mu.Lock}) // a dump elides the middle of a deep stack

	s := lookUntil(t, busy, stall.Snapshot.Blocked)
	if state, frames := s.Stack(0); state != "chan receive" || !runs(frames, ".descend") {
		t.Errorf("worker 0: %s in %v", state, frames)
	}
	if state, _ := s.Stack(1); state != "sync.Mutex.Lock" {
		t.Errorf("worker 1: %s", state)
	}
}

func TestNotBlocked(t *testing.T) {
	s := lookUntil(t, start([]func(){nap}), func(s stall.Snapshot) bool {
		state, _ := s.Stack(0)
		return state == "sleep"
	})
	for name, s := range map[string]stall.Snapshot{
		"asleep": s, "nobody": stall.Look(nil), "unmarked": stall.Look([]*stall.Token{{}}), "zero": {},
	} {
		if s.Blocked() || stall.Deadlocked(s, s) {
			t.Errorf("%s: blocked or deadlocked", name)
		}
	}
}

func TestOthersAreBoundedAndRelated(t *testing.T) {
	done := make(chan struct{})
	defer close(done)
	go func() { <-done }()
	busy := start([]func(){func() {
		for range 20 {
			go descend(0, done)
		}
		<-done
	}})
	lookUntil(t, busy, func(s stall.Snapshot) bool {
		others := s.Others()
		return len(others) == 8 && !slices.ContainsFunc(others, func(g stall.Goroutine) bool { return !runs(g.Frames, ".descend") })
	})
}

func TestMarkUnwinds(t *testing.T) {
	for _, f := range []func(){runtime.Goexit, func() { panic("boom") }} {
		returned := make(chan bool)
		go func() {
			normally := false
			defer func() { _ = recover(); returned <- normally }()
			stall.Mark(new(stall.Token), f)
			normally = true
		}()
		if <-returned {
			t.Error("Mark swallowed the exit")
		}
	}
}

func BenchmarkMark(b *testing.B) {
	token := new(stall.Token)
	for b.Loop() {
		stall.Mark(token, func() {})
	}
}
