// Package counter has a counter that is safe for concurrent use, and one that is not.
package counter

import "sync"

// A Counter is right only while one goroutine uses it.
type Counter struct{ n int }

// Get returns the count.
func (c *Counter) Get() int { return c.n }

// Incr adds one.
func (c *Counter) Incr() { c.n++ }

// Decr takes one away.
func (c *Counter) Decr() { c.n-- }

// Reset sets the count to zero.
func (c *Counter) Reset() { c.n = 0 }

// Locked is a Counter behind a mutex.
type Locked struct {
	mu sync.Mutex
	c  Counter
}

// Get returns the count.
func (l *Locked) Get() int { l.mu.Lock(); defer l.mu.Unlock(); return l.c.Get() }

// Incr adds one.
func (l *Locked) Incr() { l.mu.Lock(); defer l.mu.Unlock(); l.c.Incr() }

// Decr takes one away.
func (l *Locked) Decr() { l.mu.Lock(); defer l.mu.Unlock(); l.c.Decr() }

// Reset sets the count to zero.
func (l *Locked) Reset() { l.mu.Lock(); defer l.mu.Unlock(); l.c.Reset() }
