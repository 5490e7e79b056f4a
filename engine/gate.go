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

// A barrier holds the workers of a round until they are running at the same instant. Having all
// arrived is not enough, since they may be taking turns on one processor.
type barrier struct {
	_        [64]byte
	quorum   int32 // workers that can run at once
	arrived  atomic.Int32
	watching atomic.Int32 // workers that are on a processor now
	signal   atomic.Int32
	_        [64]byte
}

const (
	holding = iota
	together
	apart // they were let go without having met
)

func (b *barrier) reset(quorum int) {
	b.quorum = int32(quorum)
	b.arrived.Store(0)
	b.watching.Store(0)
	b.signal.Store(holding)
}

func (b *barrier) cross() {
	b.arrived.Add(1)
	for range patientSpins / 2 {
		if b.watching.Add(1) >= min(b.quorum, 2) && b.arrived.Load() >= b.quorum {
			b.signal.CompareAndSwap(holding, together)
		}
		for range 1024 {
			if b.signal.Load() != holding {
				return
			}
		}
		b.watching.Add(-1)
		runtime.Gosched()
	}
	b.signal.CompareAndSwap(holding, apart)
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
