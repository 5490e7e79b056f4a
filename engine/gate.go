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
	_     [cpu.CacheLine]byte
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

func (g *gate) isOpen() bool    { return g.state.Load() != shut }
func (g *gate) opensSoon() bool { return soon(g.isOpen) }

// rouse wakes the goroutine, if it is parked, without letting it through.
func (g *gate) rouse() {
	if g.state.Load() == parked && g.state.CompareAndSwap(parked, shut) {
		g.wake <- struct{}{}
	}
}

// pass parks until g is open, or else roused, and reports which.
func (g *gate) pass() bool {
	if g.state.CompareAndSwap(shut, parked) {
		<-g.wake
	}
	return g.state.CompareAndSwap(opened, shut)
}

// A barrier holds the workers of a round until they are running at the same instant. Having all
// arrived is not enough, since they may be taking turns on one processor.
type barrier struct {
	_       [cpu.CacheLine]byte
	start   atomic.Int64 // of the round, once it is decided; odd if the workers were let go without having met
	present atomic.Int32 // counts arrivals and watchers
	quorum  int32        // workers that can run at once
	_       [cpu.CacheLine]byte
}

const (
	watcher = 1 // a worker that is on a processor now
	arrival = 2 * MaxWorkers

	// notice is how many nanoseconds it takes every processor to hear that the round has started.
	notice = 300
)

func (b *barrier) reset(quorum int) {
	b.quorum = int32(quorum)
	b.present.Store(0)
	b.start.Store(0)
}

func (b *barrier) started() bool { return b.start.Load() != 0 }

func (b *barrier) met() bool {
	start := b.start.Load()
	return start != 0 && start&1 == 0
}

// cross returns the time at which the round starts.
func (b *barrier) cross(p *pacer) int64 {
	step := int32(arrival + watcher)
	crossed := p.spin(spinFor, func() bool {
		if n := b.present.Add(step); n%arrival >= min(b.quorum, 2) && n/arrival >= b.quorum && !b.started() {
			b.start.CompareAndSwap(0, (cpu.RealTime()+notice)&^1)
		}
		if step = watcher; soon(b.started) {
			return true
		}
		b.present.Add(-watcher)
		return false
	})
	if !crossed {
		b.start.CompareAndSwap(0, cpu.RealTime()|1)
	}
	return b.start.Load()
}

// follow is cross for a worker that has no processor to start on, and must not take another's.
func (b *barrier) follow(p *pacer) int64 {
	p.spin(spinFor, b.started)
	return b.start.Load()
}

// soon reports whether something comes true within about a microsecond.
func soon(done func() bool) bool {
	for range 1024 {
		if done() {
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
	standbyFor = 10 * spinFor
	timeSlice  = 9 * time.Millisecond // nearly Go's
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
func (p *pacer) spin(limit time.Duration, ready func() bool) bool {
	for waited := time.Duration(0); !ready(); waited += p.yield() + time.Microsecond {
		if waited > limit || p.parking.Load() {
			return false
		}
	}
	return true
}

func (p *pacer) yield() (took time.Duration) {
	if !p.parking.Load() {
		start := cpu.RealTime()
		runtime.Gosched()
		if took = time.Duration(cpu.RealTime() - start); took > timeSlice {
			p.lostSlice.Store(true)
		}
	}
	return took
}
