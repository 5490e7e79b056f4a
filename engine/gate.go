package engine

import (
	"runtime"
	"sync/atomic"
)

// A gate lets one goroutine through each time it is opened. The goroutine may spin before it parks,
// since waking takes many times longer than the races that it is meant to meet.
type gate struct {
	state atomic.Int32
	wake  chan struct{}
	_     [64]byte // a cache line of its own
}

const (
	shut = iota
	opened
	parked
)

func (g *gate) init() { g.wake = make(chan struct{}, 1) }

func (g *gate) open() {
	if g.state.Swap(opened) == parked {
		g.wake <- struct{}{}
	}
}

func (g *gate) pass(spins int) {
	spin(spins, func() bool { return g.state.Load() == opened })
	if g.state.CompareAndSwap(shut, parked) {
		<-g.wake
	}
	g.state.Store(shut)
}

// patientSpins last about 100 µs: longer than planning a round, and than waking a thread.
const patientSpins = 200

// spin waits a bounded while for ready, yielding often, so that it starves nobody.
func spin(times int, ready func() bool) {
	for range times {
		for range 512 {
			if ready() {
				return
			}
		}
		runtime.Gosched()
	}
}

// idle burns about n cycles.
//
//go:noinline
func idle(n int) {
	for range n {
	}
}
