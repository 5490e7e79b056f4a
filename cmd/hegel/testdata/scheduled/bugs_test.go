//go:build !race

package scheduled

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel/internal/sched"
)

func lostUpdate(g *sched.Goroutine) bool {
	c := new(struct{ n int })
	add := func() { c.n++ }
	round(g, add, add)
	return c.n == 2
}

var wrongResults = map[string]scenario{
	"lost update": lostUpdate,
	"lost append": func(g *sched.Goroutine) bool {
		var list []int
		add := func() { list = append(list, 1) }
		round(g, add, add)
		return len(list) == 2
	},
	"load then store": func(g *sched.Goroutine) bool {
		var n atomic.Int32
		add := func() { n.Store(n.Load() + 1) }
		round(g, add, add)
		return n.Load() == 2
	},
	"three workers in order": func(g *sched.Goroutine) bool {
		var n atomic.Int32
		twice := func(from int32) func() {
			return func() { _ = n.CompareAndSwap(from, from+1) && n.CompareAndSwap(from+3, from+4) }
		}
		round(g, twice(0), twice(1), twice(2))
		return n.Load() < 5
	},
	"select order": func(*sched.Goroutine) bool {
		a, b := make(chan bool, 1), make(chan bool, 1)
		a <- true
		b <- false
		select {
		case ok := <-a:
			return ok
		case ok := <-b:
			return ok
		}
	},
	"map order": func(*sched.Goroutine) bool {
		for k := range map[int]bool{1: true, 2: true, 3: true} {
			return k != 3
		}
		return true
	},
	"timeout beats work": func(*sched.Goroutine) bool {
		ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
		defer cancel()
		done := make(chan bool, 1)
		go func() { done <- true }()
		select {
		case <-done:
			return true
		case <-ctx.Done():
			return false
		}
	},
	"use after Put": func(g *sched.Goroutine) bool {
		pool := sync.Pool{New: func() any { return new(int) }}
		ok := true
		use := func() {
			p := pool.Get().(*int)
			*p = 1
			pool.Put(p)
			if *p != 1 {
				ok = false
			}
		}
		round(g, use, func() { *pool.Get().(*int) = 2 })
		return ok
	},
}

func TestEachStrategyFindsWrongResults(t *testing.T) {
	for name, s := range wrongResults {
		for strategy := range sched.Replay {
			t.Run(fmt.Sprint(name, "/", strategy), func(t *testing.T) {
				t.Parallel()
				if result := find(t, strategy, s); result.Verdict != sched.Completed {
					t.Errorf("%+v", result)
				}
			})
		}
	}
}

// wantLine checks that a place names a line with the given text.
func wantLine(t *testing.T, place, text string) {
	t.Helper()
	file, number, _ := strings.Cut(place[strings.LastIndex(place, "/")+1:], ":")
	source, _ := os.ReadFile(file)
	n, err := strconv.Atoi(number)
	if err != nil || !strings.Contains(strings.Split(string(source), "\n")[n-1], text) {
		t.Errorf("%q does not hold %q", place, text)
	}
}

func TestStory(t *testing.T) {
	for _, s := range find(t, sched.Mixed, lostUpdate).Story {
		if s.Why == "preempted" && s.From.Point == 3 {
			wantLine(t, s.Stopped, "c.n++")
			return
		}
	}
	t.Error("no preemption between the read and the write")
}

// The locks are the package's, so each replay needs them unlocked again.
var first, second sync.Mutex

func lockBoth(a, b *sync.Mutex) {
	a.Lock()
	b.Lock()
	b.Unlock()
	a.Unlock()
}

func TestLockOrder(t *testing.T) {
	for _, ticking := range []bool{false, true} {
		result := find(t, sched.Mixed, func(g *sched.Goroutine) bool {
			if ticking {
				go func() {
					for range time.Tick(time.Hour) {
					}
				}()
			}
			round(g, func() { lockBoth(&first, &second) }, func() { lockBoth(&second, &first) })
			return true
		})
		if result.Verdict != sched.Deadlock {
			t.Fatalf("%+v", result)
		}
		for i, w := range result.Waits[:2] {
			if w.On != "sync.Mutex.Lock" || w.Holders[0].Goroutine != 2-i {
				t.Errorf("%+v", w)
			}
			wantLine(t, w.Place, "b.Lock()")
			wantLine(t, w.Holders[0].Place, "a.Lock()")
		}
	}
}

func TestRecursiveReadLock(t *testing.T) {
	var mu sync.RWMutex
	result := find(t, sched.Mixed, func(g *sched.Goroutine) bool {
		round(g, func() {
			mu.RLock()
			defer mu.RUnlock()
			mu.RLock()
			defer mu.RUnlock()
		}, func() {
			mu.Lock()
			defer mu.Unlock()
		})
		return true
	})
	if w := result.Waits; len(w) != 2 || w[0].On != "sync.RWMutex.RLock" || w[1].On != "sync.RWMutex.Lock" {
		t.Errorf("%+v", result)
	}
}

func TestLostWakeUp(t *testing.T) {
	result := find(t, sched.Mixed, func(g *sched.Goroutine) bool {
		var ready atomic.Bool
		cond := sync.NewCond(new(sync.Mutex))
		round(g, func() {
			cond.L.Lock()
			if !ready.Load() {
				cond.Wait()
			}
			cond.L.Unlock()
		}, func() {
			ready.Store(true)
			cond.Signal()
		})
		return true
	})
	if result.Verdict != sched.Deadlock || len(result.Waits) != 1 || result.Waits[0].On != "sync.Cond.Wait" {
		t.Fatalf("%+v", result)
	}
	wantLine(t, result.Waits[0].Place, "cond.Wait()")
}

func TestMapRace(t *testing.T) {
	for name, write := range map[string]func(map[int]int){
		"assign": func(m map[int]int) { m[1] = 1 },
		"call":   func(m map[int]int) { m[1] = runtime.NumCPU() },
		"add":    func(m map[int]int) { m[1]++ },
		"delete": func(m map[int]int) { delete(m, 1) },
	} {
		result := find(t, sched.Mixed, func(g *sched.Goroutine) bool {
			m := map[int]int{}
			round(g, func() { write(m) }, func() { _ = m[2] })
			return true
		})
		if result.Verdict != sched.MapRace || result.Race[0].Write == result.Race[1].Write {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestPanicOnStartedGoroutine(t *testing.T) {
	for want, f := range map[string]func(){
		"boom":                           func() { panic("boom") },
		"sync: unlock of unlocked mutex": func() { new(sync.Mutex).Unlock() },
	} {
		result := find(t, sched.Mixed, func(*sched.Goroutine) bool {
			time.AfterFunc(time.Second, f)
			time.Sleep(time.Minute)
			return true
		})
		if p := result.Panic; result.Verdict != sched.Panicked || p.Value != want || p.Goroutine != sched.FirstStarted || len(p.Stack) == 0 {
			t.Errorf("%+v", result)
		}
	}
}

func TestEndlessSpin(t *testing.T) {
	result := sched.Run(sched.Config{MaxPoints: 10_000}, func(*sched.Goroutine) {
		for never := new(atomic.Bool); !never.Load(); {
		}
	})
	if result.Verdict != sched.PointLimit {
		t.Fatalf("%+v", result)
	}
	wantLine(t, result.Waits[0].Place, "never.Load()")
}
