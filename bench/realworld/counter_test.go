package realworld

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hegel/hegel"
)

type lockedCounter struct {
	mu    sync.Mutex
	count int64
	calls atomic.Int64
}

func (c *lockedCounter) Rule_Increment() {
	c.calls.Add(1)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count++
}

func (c *lockedCounter) Invariant_CountsEveryCall() bool { return c.count == c.calls.Load() }

func TestLockedCounterPasses(t *testing.T) {
	hegel.RunConcurrent(t, &lockedCounter{}, hegel.MaxConcurrency(4))
}
