package concurrent

import (
	"sync"
	"sync/atomic"
)

// A Counter counts up and down from zero.
type Counter interface {
	Get() int
	Incr()
	Decr()
	Reset()
}

type counterModel struct{ n int }

func (m *counterModel) Get() int { return m.n }
func (m *counterModel) Incr()    { m.n++ }
func (m *counterModel) Decr()    { m.n-- }
func (m *counterModel) Reset()   { m.n = 0 }

func (m counterModel) clone() counterModel       { return m }
func (m counterModel) equal(o counterModel) bool { return m == o }

var counters = family[Counter, counterModel]{ops: []op[Counter]{
	func(c Counter, _, _ int) result { return result{n: c.Get()} },
	func(c Counter, _, _ int) result { c.Incr(); return result{} },
	func(c Counter, _, _ int) result { c.Decr(); return result{} },
	func(c Counter, _, _ int) result { c.Reset(); return result{} },
}}

// lockUnless takes mu unless the bug is on, and returns what undoes that.
func lockUnless(bug bool, mu sync.Locker) (unlock func()) {
	if bug {
		return func() {}
	}
	mu.Lock()
	return mu.Unlock
}

// A plainCounter with the bug has no lock.
type plainCounter struct {
	bug bool
	mu  sync.Mutex
	n   int
}

func (c *plainCounter) Get() int { defer lockUnless(c.bug, &c.mu)(); return c.n }
func (c *plainCounter) Incr()    { defer lockUnless(c.bug, &c.mu)(); c.n++ }
func (c *plainCounter) Decr()    { defer lockUnless(c.bug, &c.mu)(); c.n-- }
func (c *plainCounter) Reset()   { defer lockUnless(c.bug, &c.mu)(); c.n = 0 }

// An atomicCounter with the bug decrements in two atomic steps.
type atomicCounter struct {
	bug bool
	n   atomic.Int64
}

func (c *atomicCounter) Get() int { return int(c.n.Load()) }
func (c *atomicCounter) Incr()    { c.n.Add(1) }
func (c *atomicCounter) Reset()   { c.n.Store(0) }

func (c *atomicCounter) Decr() {
	if c.bug {
		c.n.Store(c.n.Load() - 1)
	} else {
		c.n.Add(-1)
	}
}

// A stripedCounter keeps ups and downs apart. With the bug, Get reads them without the lock, so
// that it can straddle a Reset.
type stripedCounter struct {
	bug      bool
	mu       sync.RWMutex
	up, down atomic.Int64
}

func (c *stripedCounter) Incr() { c.mu.RLock(); defer c.mu.RUnlock(); c.up.Add(1) }
func (c *stripedCounter) Decr() { c.mu.RLock(); defer c.mu.RUnlock(); c.down.Add(1) }

func (c *stripedCounter) Get() int {
	defer lockUnless(c.bug, &c.mu)()
	return int(c.up.Load() - c.down.Load())
}

func (c *stripedCounter) Reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.up.Store(0)
	c.down.Store(0)
}
