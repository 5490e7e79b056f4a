package stall_test

import (
	"context"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hegel/hegel/internal/stall"
)

// A system is what the workers of a scene share.
type system struct {
	a, b sync.Mutex
	rw   sync.RWMutex
	wg   sync.WaitGroup
	cond *sync.Cond
}

var global, otherGlobal sync.Mutex

func lock(l sync.Locker) func() { return l.Lock }

func opposite(a, b *sync.Mutex) []func() {
	var both sync.WaitGroup
	both.Add(2)
	nest := func(outer, inner *sync.Mutex) func() {
		return func() { outer.Lock(); both.Done(); both.Wait(); inner.Lock() }
	}
	return []func(){nest(a, b), nest(b, a)}
}

// heldBy has a background goroutine hold l while it does something.
func heldBy(l sync.Locker, something func()) []func() {
	l.Lock()
	go func() { defer l.Unlock(); something() }()
	return []func(){lock(l), lock(l)}
}

func nap() { time.Sleep(time.Hour) }

//go:noinline
func napThenUnlock(held []*[2]*sync.Mutex) { nap(); held[0][1].Unlock() }

func compute() {
	for n := new(atomic.Uint64); n.Add(1) != 0; {
		continue
	}
}

// A scene returns the work of each worker.
type scene func(s *system) []func()

var deadlocks = map[string]scene{
	"opposite order": func(s *system) []func() { return opposite(&s.a, &s.b) },
	"recursive read lock": func(s *system) []func() {
		s.rw.RLock()
		return []func(){lock(&s.rw), func() {
			for s.rw.TryRLock() {
				s.rw.RUnlock()
				runtime.Gosched()
			}
			s.rw.RLock()
		}}
	},
	"reentrant lock": func(s *system) []func() { return []func(){func() { s.a.Lock(); lock(&s.a)() }} },
	"forgotten unlock": func(s *system) []func() {
		s.a.Lock()
		return []func(){lock(&s.a), lock(&s.a), lock(&s.a)}
	},
	"lost wake-up": func(s *system) []func() { return []func(){func() { s.a.Lock(); s.cond.Wait() }} },
	"forgotten done": func(s *system) []func() {
		s.wg.Add(1)
		return []func(){s.wg.Wait}
	},
	"with a background goroutine": func(s *system) []func() {
		work := opposite(&s.a, &s.b)
		go work[0]()
		return work[1:]
	},
}

var waits = map[string]scene{
	"worker sleeps": func(s *system) []func() { s.a.Lock(); return []func(){nap, lock(&s.a)} },
	"worker awaits a timer": func(*system) []func() {
		return []func(){func() { <-time.After(time.Hour) }}
	},
	"holder sleeps":           func(s *system) []func() { return heldBy(&s.a, nap) },
	"holder of a global":      func(*system) []func() { return heldBy(&global, nap) },
	"holder of a read lock":   func(s *system) []func() { heldBy(s.rw.RLocker(), nap); return []func(){lock(&s.rw)} },
	"holder awaits a channel": func(s *system) []func() { return heldBy(&s.a, func() { <-time.After(time.Hour) }) },
	"holder computes":         func(s *system) []func() { return heldBy(&s.a, compute) },
	"holder reads": func(s *system) []func() {
		return heldBy(&s.a, func() {
			if l, err := net.Listen("tcp", "127.0.0.1:0"); err == nil {
				l.Accept() //nolint:errcheck // never returns
			}
			nap()
		})
	},
	"holder awaits a sleeper's lock": func(s *system) []func() {
		inner := new(system)
		heldBy(&inner.a, nap)
		return heldBy(&s.a, lock(&inner.a))
	},
	"holder is an abandoned worker": func(s *system) []func() {
		s.a.Lock()
		go stall.Mark(new(stall.Token), func() { defer s.a.Unlock(); nap() })
		return []func(){lock(&s.a)}
	},
	"holder makes system calls": func(s *system) []func() {
		return heldBy(&s.a, func() {
			for {
				os.Stat(".") //nolint:errcheck // only the call matters
			}
		})
	},
	"holder keeps the lock by address": func(s *system) []func() {
		s.a.Lock()
		go func() {
			held := []*[2]*sync.Mutex{{nil, &s.a}}
			napThenUnlock(held)
		}()
		return []func(){lock(&s.a)}
	},
	"holder defers in a loop": func(s *system) []func() {
		s.a.Lock()
		go func() {
			for _, l := range []*sync.Mutex{&s.a} {
				defer l.Unlock()
			}
			nap()
		}()
		return []func(){lock(&s.a)}
	},
	"holder is panicking": func(s *system) []func() {
		return heldBy(&s.a, func() { defer nap(); panic("boom") })
	},
	"holder is called by reflection": func(s *system) []func() {
		s.a.Lock()
		go reflect.ValueOf(napThenUnlock).Call([]reflect.Value{reflect.ValueOf([]*[2]*sync.Mutex{{nil, &s.a}})})
		return []func(){lock(&s.a)}
	},
	"unlocker is queued in a channel": func(s *system) []func() {
		s.a.Lock()
		jobs := make(chan func(), 1)
		jobs <- s.a.Unlock
		go func() { nap(); (<-jobs)() }()
		return []func(){lock(&s.a)}
	},
	"timer unlocks": func(s *system) []func() {
		s.a.Lock()
		time.AfterFunc(time.Hour, s.a.Unlock)
		return []func(){lock(&s.a), lock(&s.a)}
	},
	"timer unlocks a global": func(*system) []func() {
		global.Lock()
		time.AfterFunc(time.Hour, func() { global.Unlock() })
		return []func(){lock(&global)}
	},
	"timer breaks a cycle": func(s *system) []func() {
		time.AfterFunc(time.Hour, func() { s.b.Unlock() })
		return opposite(&s.a, &s.b)
	},
	"deadline broadcasts": func(s *system) []func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
		context.AfterFunc(ctx, s.cond.Broadcast)
		return []func(){func() { defer cancel(); s.a.Lock(); s.cond.Wait() }}
	},
}

// bystanders starts goroutines and timers that have nothing to do with the scene.
func bystanders(t *testing.T) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	t.Cleanup(httptest.NewServer(nil).Close)
	time.AfterFunc(time.Hour, func() { t.Log("late") })
	go func() {
		for range time.Tick(time.Millisecond) {
			continue
		}
	}()
	start(opposite(new(sync.Mutex), new(sync.Mutex))) // an abandoned case
	start([]func(){nap})
}

func start(work []func()) []*stall.Token {
	tokens := make([]*stall.Token, len(work))
	for i, f := range work {
		tokens[i] = new(stall.Token)
		go stall.Mark(tokens[i], f)
	}
	return tokens
}

// watch plays a scene and polls as a watchdog does, until it sees a deadlock
// or has looked at the waiting workers for long enough.
func watch(t *testing.T, play scene, polls int) bool {
	s := new(system)
	s.cond = sync.NewCond(&s.a)
	defer runtime.KeepAlive(s)

	// An idle worker holds the system too. Its creator exits, as when a worker is restarted.
	go start([]func(){stall.IdleHolding(s)})

	busy := start(play(s))
	began := time.Now()
	for earlier := stall.Look(busy); polls > 0; {
		time.Sleep(5 * time.Millisecond)
		later := stall.Look(busy)
		if stall.Deadlocked(earlier, later) {
			t.Log("deadlock after", time.Since(began))
			return true
		}
		if state, _ := later.Stack(0); state != "" && state != "runnable" {
			polls--
		}
		earlier = later
	}
	return false
}

// isolated runs a subtest in a process of its own, since scenes leak goroutines.
func isolated(t *testing.T, name string, f func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		if os.Getenv("STALL_CHILD") != "" {
			f(t)
			return
		}
		t.Parallel()
		cmd := exec.Command(os.Args[0], "-test.v", "-test.timeout=1m", "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "STALL_CHILD=1", "GORACE=atexit_sleep_ms=0")
		out, err := cmd.CombinedOutput()
		if t.Logf("%s", out); err != nil {
			t.Error(err)
		}
	})
}

func expectDeadlock(t *testing.T, play scene) {
	if !watch(t, play, 600) {
		t.Error("the deadlock was missed")
	}
}

func TestDeadlocks(t *testing.T) {
	for name, play := range deadlocks {
		isolated(t, name+" alone", func(t *testing.T) { expectDeadlock(t, play) })
		isolated(t, name+" in a crowd", func(t *testing.T) { bystanders(t); expectDeadlock(t, play) })
	}
	isolated(t, "globals", func(t *testing.T) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
		time.AfterFunc(time.Hour, func() { global.Unlock() }).Stop()
		expectDeadlock(t, func(*system) []func() { return opposite(&global, &otherGlobal) })
	})
	isolated(t, "beside computing", func(t *testing.T) {
		go compute()
		expectDeadlock(t, deadlocks["opposite order"])
	})
	isolated(t, "parallel tests", func(t *testing.T) {
		for name, play := range deadlocks {
			t.Run(name, func(t *testing.T) { t.Parallel(); expectDeadlock(t, play) })
		}
	})
}

func TestWaitsAreNotDeadlocks(t *testing.T) {
	for name, play := range waits {
		expect := func(t *testing.T) {
			if watch(t, play, 8) {
				t.Error("false alarm")
			}
		}
		isolated(t, name+" alone", expect)
		isolated(t, name+" in a crowd", func(t *testing.T) { bystanders(t); expect(t) })
	}
}
