package concurrent

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anishathalye/porcupine"
)

// This file is what users write today: fresh goroutines, released together, make random calls on
// a few keys, and porcupine checks the history.

const (
	goroutines = 3 // as many as hegel's workers
	keys       = 8
	checkLimit = 20 * time.Millisecond // some histories would take porcupine hours
)

// lengths are the calls per goroutine. No one length suits every race, so each gets equal time.
var lengths = []int{10, 100, 1000}

// An op calls one method, on a system or on its model.
type op[S any] func(s S, key, value int) result

type result struct {
	n  int
	ok bool
}

type input struct{ op, key, value int }

// An iteration tests a fresh system once, and reports whether it passed.
type iteration func(r *rand.Rand, calls int) bool

func (f family[S, M]) iteration(build func() S) iteration {
	spec := f.spec()
	return func(r *rand.Rand, calls int) bool {
		system, history := build(), f.script(r, calls)
		start, done, epoch := make(chan struct{}), make(chan struct{}), time.Now()
		var wg sync.WaitGroup
		var panicked atomic.Bool
		for lane := range slices.Chunk(history, calls) {
			wg.Go(func() {
				defer func() {
					if recover() != nil {
						panicked.Store(true)
					}
				}()
				<-start
				for i := range lane {
					c := &lane[i]
					in := c.Input.(input)
					c.Call = int64(time.Since(epoch))
					out := f.ops[in.op](system, in.key, in.value)
					c.Return, c.Output = int64(time.Since(epoch)), out
				}
			})
		}
		close(start)
		go func() { wg.Wait(); close(done) }()
		select {
		case <-done:
			return !panicked.Load() && porcupine.CheckOperationsTimeout(spec, history, checkLimit) != porcupine.Illegal
		case <-time.After(timeout):
			return false
		}
	}
}

func (f family[S, M]) script(r *rand.Rand, calls int) []porcupine.Operation {
	history := make([]porcupine.Operation, goroutines*calls)
	for i := range history {
		in := input{op: r.IntN(len(f.ops)), key: r.IntN(keys), value: i + 1}
		if f.deal != nil {
			in.op = f.deal(i/calls, i%calls, calls)
		}
		history[i] = porcupine.Operation{ClientId: i / calls, Input: in}
	}
	return history
}

func (f family[S, M]) spec() porcupine.Model {
	return porcupine.Model{
		Init: func() any { return *new(M) },
		Step: func(state, call, output any) (bool, any) {
			next, in := state.(M).clone(), call.(input)
			return f.ops[in.op](any(&next).(S), in.key, in.value) == output, next
		},
		Equal: func(a, b any) bool { return a.(M).equal(b.(M)) },
	}
}
