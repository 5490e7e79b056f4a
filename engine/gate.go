package engine

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/hegel/hegel/internal/cpu"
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

// pass spins for as long as p allows, or not at all if p is nil, and then parks.
func (g *gate) pass(p *pacer) {
	if p != nil {
		p.spin(func() bool { return soon(&g.state, shut) })
	}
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

func (b *barrier) cross(p *pacer) {
	b.arrived.Add(1)
	crossed := p.spin(func() bool {
		if b.watching.Add(1) >= min(b.quorum, 2) && b.arrived.Load() >= b.quorum {
			b.signal.CompareAndSwap(holding, together)
		}
		if soon(&b.signal, holding) {
			return true
		}
		b.watching.Add(-1)
		return false
	})
	if !crossed {
		b.signal.CompareAndSwap(holding, apart)
	}
}

// soon reports whether v stops being old within about a microsecond.
func soon(v *atomic.Int32, old int32) bool {
	for range 1024 {
		if v.Load() != old {
			return true
		}
	}
	return false
}

// A pacer fits the workers' waiting to how busy the machine and the process are.
type pacer struct {
	// Beside goroutines that never block, each yield loses a whole time slice.
	// Workers then only park, for a stretch of rounds that grows while that lasts.
	lostSlice atomic.Bool
	parking   atomic.Bool
	stretch   int
	left      int

	misses int // rounds in a row whose workers did not meet
}

const (
	spinFor    = 100 * time.Microsecond // longer than planning a round, and than waking a thread
	timeSlice  = 9 * time.Millisecond   // nearly Go's
	maxStretch = 512
)

// adapt comes before each round, and is told whether the workers of the one before met.
func (p *pacer) adapt(met bool) {
	switch lost := p.lostSlice.Load(); {
	case p.left > 0:
		if p.left--; p.left == 0 {
			p.lostSlice.Store(false)
			p.parking.Store(false)
		}
	case lost:
		p.stretch = min(2*p.stretch+8, maxStretch)
		p.left = p.stretch
		p.parking.Store(true)
	case met:
		p.misses = 0
		p.stretch -= min(p.stretch, 8)
	default:
		if p.misses++; p.misses%2 == 0 {
			cpu.Hop()
		}
	}
}

// spin tries ready for a bounded while, yielding in between so that it starves nobody.
func (p *pacer) spin(ready func() bool) bool {
	for waited := time.Duration(0); !ready(); waited += p.yield() + time.Microsecond {
		if waited > spinFor || p.parking.Load() {
			return false
		}
	}
	return true
}

func (p *pacer) yield() (took time.Duration) {
	if !p.parking.Load() {
		start := time.Now()
		runtime.Gosched()
		if took = time.Since(start); took > timeSlice {
			p.lostSlice.Store(true)
		}
	}
	return took
}

// idle burns about n cycles.
//
//go:noinline
func idle(n int) {
	for range n {
	}
}
