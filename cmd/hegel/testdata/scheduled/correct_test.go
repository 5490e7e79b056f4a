package scheduled

import (
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel/internal/sched"
)

// guarded has three workers count under a lock.
func guarded(newLock func() (lock, unlock func())) scenario {
	return func(g *sched.Goroutine) bool {
		lock, unlock := newLock()
		counts := map[int]int{}
		add := func() {
			for range 3 {
				lock()
				counts[0]++
				unlock()
			}
		}
		round(g, add, add, add)
		return counts[0] == 9
	}
}

var mutexCounter = guarded(func() (lock, unlock func()) {
	mu := new(sync.Mutex)
	return mu.Lock, mu.Unlock
})

func spinLock(relax func()) scenario {
	return guarded(func() (lock, unlock func()) {
		var held atomic.Bool
		return func() {
			for !held.CompareAndSwap(false, true) {
				relax()
			}
		}, func() { held.Store(false) }
	})
}

type countingWriter struct{ n int }

func (w *countingWriter) Write(p []byte) (int, error) {
	w.n++
	return len(p), nil
}

var correct = map[string]scenario{
	"mutex":         mutexCounter,
	"spin lock":     spinLock(func() {}),
	"yielding lock": spinLock(runtime.Gosched),
	"sleeping lock": spinLock(func() { time.Sleep(time.Millisecond) }),
	"channel lock": guarded(func() (lock, unlock func()) {
		c := make(chan int, 1)
		return func() { c <- 1 }, func() { <-c }
	}),
	"TryLock": guarded(func() (lock, unlock func()) {
		mu := new(sync.RWMutex)
		return func() {
			if !mu.TryLock() {
				mu.Lock()
			}
		}, mu.Unlock
	}),
	"readers and a writer": func(g *sched.Goroutine) bool {
		var mu sync.RWMutex
		m := map[int]int{}
		read := func() {
			if !mu.TryRLock() {
				mu.RLock()
			}
			defer mu.RUnlock()
			_ = m[0]
		}
		round(g, read, read, func() {
			mu.Lock()
			defer mu.Unlock()
			m[0] = 1
		})
		return m[0] == 1
	},
	"a lock taken inside a map's statement": func(g *sched.Goroutine) bool {
		var mu sync.Mutex
		m := map[int]int{}
		locked := func() int { mu.Lock(); return 1 }
		put := func() { m[locked()] = 1; mu.Unlock(); m[0] = locked(); mu.Unlock() }
		round(g, put, put)
		return len(m) == 2
	},
	"locks inside the library": func(g *sched.Goroutine) bool {
		var once sync.Once
		var w countingWriter
		logger := log.New(&w, "", 0)
		use := func() {
			once.Do(func() { logger.Print() })
			logger.Print()
		}
		round(g, use, use)
		return w.n == 3
	},
	"goroutines inside the library": func(g *sched.Goroutine) bool {
		r, w := io.Pipe()
		ctx, cancel := context.WithCancel(context.Background())
		context.AfterFunc(ctx, func() { w.Close() })
		var got []byte
		round(g, func() { got, _ = io.ReadAll(r) }, func() {
			var wg sync.WaitGroup
			wg.Go(func() { fmt.Fprint(w, "a") })
			wg.Go(func() { fmt.Fprint(w, "a") })
			wg.Wait()
			cancel()
		})
		return string(got) == "aa"
	},
	"a coroutine that blocks": func(g *sched.Goroutine) bool {
		c, got := make(chan int), 0
		round(g, func() { c <- 7 }, func() {
			next, stop := iter.Pull(func(yield func(int) bool) { yield(<-c) })
			defer stop()
			got, _ = next()
		})
		return got == 7
	},
	"timers": func(*sched.Goroutine) bool {
		start := time.Now()
		timer := time.NewTimer(time.Hour)
		pending := timer.Reset(time.Minute)
		time.Sleep(2 * time.Minute)
		unread := timer.Stop()
		select {
		case <-timer.C:
			return false
		case <-time.After(time.Second):
		}
		return pending && unread && !timer.Stop() && time.Since(start).Truncate(time.Second) == 121*time.Second
	},
	"a generous timeout": func(g *sched.Goroutine) bool {
		done := make(chan bool, 1)
		go func() { done <- true }()
		select {
		case <-done:
			return true
		case <-time.After(time.Second):
			return false
		}
	},
	"a spin that awaits a sleeper": func(g *sched.Goroutine) bool {
		var done atomic.Bool
		time.AfterFunc(time.Millisecond/4, func() { done.Store(true) })
		for !done.Load() {
		}
		return true
	},
	"a ticker left running": func(g *sched.Goroutine) bool {
		var ticks atomic.Int32
		go func() {
			for range time.Tick(time.Hour) {
				ticks.Add(1)
			}
		}()
		time.Sleep(150 * time.Minute)
		return mutexCounter(g) && ticks.Load() == 2
	},
	"randomness": func(*sched.Goroutine) bool {
		var m sync.Map
		seed := maphash.MakeSeed()
		for range 20 {
			m.Store(maphash.String(seed, fmt.Sprint(rand.Int())), rand.IntN(4))
		}
		var n atomic.Int32
		for _, v := range m.Range {
			for range v.(int) {
				n.Add(0)
			}
			n.Add(1)
		}
		return n.Load() == 20
	},
	"goroutines locked to threads": func(g *sched.Goroutine) bool {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		return mutexCounter(g)
	},
	"carrying on after Goexit": func(g *sched.Goroutine) bool {
		var before, after int64
		g.Step()
		g.Round([]func(*sched.Goroutine){func(w *sched.Goroutine) {
			defer w.Continue(func(w *sched.Goroutine) {
				w.Call()
				after = w.Now()
			})
			before = w.Now()
			runtime.Goexit()
		}, func(w *sched.Goroutine) { w.Call() }})
		return 0 < before && before < after
	},
}

func TestNoFalseAlarm(t *testing.T) {
	for name, s := range correct {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			acquit(t, s)
		})
	}
}

func TestCollectionsAreNoPartOfACase(t *testing.T) {
	collect := scenario(func(g *sched.Goroutine) bool {
		round(g, runtime.GC, runtime.GC)
		return true
	})
	if result, passed := collect.run(sched.Config{}); !passed {
		t.Errorf("%+v", result)
	}
}

func TestMainCarriesOn(t *testing.T) {
	ended := false
	result := sched.Run(sched.Config{}, func(g *sched.Goroutine) {
		defer g.Continue(func(g *sched.Goroutine) { ended = mutexCounter(g) })
		runtime.Goexit()
	})
	if result.Verdict != sched.Completed || !ended {
		t.Errorf("%+v", result)
	}
}

func TestUncontrolled(t *testing.T) {
	requests, late := make(chan chan bool), make(chan bool)
	go func() { <-requests <- true }()
	go func() { late <- true }()
	var poll atomic.Pointer[chan bool]
	go func() {
		for poll.Load() == nil {
			time.Sleep(time.Millisecond)
		}
		*poll.Load() <- true
	}()
	for name, s := range map[string]scenario{
		"a server outside": func(*sched.Goroutine) bool {
			reply := make(chan bool)
			requests <- reply
			return <-reply
		},
		"a channel from outside": func(*sched.Goroutine) bool { return <-late },
		"a poller outside": func(*sched.Goroutine) bool {
			reply := make(chan bool)
			poll.Store(&reply)
			return <-reply
		},
		"a pipe": func(g *sched.Goroutine) bool {
			r, w, _ := os.Pipe()
			defer r.Close()
			var got []byte
			round(g, func() { got, _ = io.ReadAll(r) }, func() {
				time.Sleep(time.Second / 5)
				w.WriteString("a")
				w.Close()
			})
			return string(got) == "a"
		},
		"a spin with no point": func(g *sched.Goroutine) bool {
			var done atomic.Bool
			round(g, func() { spin(&done) }, func() { done.Store(true) })
			return true
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			passed := false
			result := sched.Run(sched.Config{Strategy: sched.Replay, Patience: time.Minute}, func(g *sched.Goroutine) { passed = s(g) })
			if result.Verdict != sched.Uncontrolled || result.Abandoned || !passed {
				t.Errorf("%+v", result)
			}
			t.Log(result.Reason)
		})
	}
}

//go:nosplit
func spin(done *atomic.Bool) {
	for !done.Load() {
		pause()
	}
}

//go:noinline
func pause() {}

var singleton = sync.OnceValue(func() <-chan time.Time {
	ticks := make(chan time.Time)
	go func() {
		for tick := range time.Tick(time.Second / 5) {
			ticks <- tick
		}
	}()
	return ticks
})

func TestLazySingletonLivesOn(t *testing.T) {
	sched.Run(sched.Config{}, func(*sched.Goroutine) { singleton() })
	if tick := <-singleton(); time.Since(tick).Abs() > time.Hour {
		t.Errorf("the tick at %v is not on the real clock", tick)
	}
}

func BenchmarkThreeWorkers(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		mutexCounter.run(sched.Config{Seed: seed})
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "schedules/s")
}
