package concurrent

import (
	"sync"
	"sync/atomic"
)

// A Semaphore starts with no permits. Acquire waits for one.
type Semaphore interface {
	Acquire()
	Release()
}

type semaphoreModel struct{ permits int }

func (m *semaphoreModel) Ready_Acquire() bool { return m.permits > 0 }
func (m *semaphoreModel) Acquire()            { m.permits-- }
func (m *semaphoreModel) Release()            { m.permits++ }

func (m semaphoreModel) clone() semaphoreModel       { return m }
func (m semaphoreModel) equal(o semaphoreModel) bool { return m == o }

var semaphores = family[Semaphore, semaphoreModel]{
	ops: []op[Semaphore]{
		func(s Semaphore, _, _ int) result { s.Acquire(); return result{} },
		func(s Semaphore, _, _ int) result { s.Release(); return result{} },
	},
	// One producer and two consumers, with about as many permits made as taken.
	deal: func(worker, call, calls int) int {
		if worker == 0 || call < (calls+3)/4 {
			return 1
		}
		return 0
	},
}

// A semaphore with the bug signals without the lock, so the signal can fall between a waiter's
// check and its wait.
type semaphore struct {
	bug     bool
	mu      sync.Mutex
	changed sync.Cond
	permits atomic.Int64
}

func newSemaphore(bug bool) Semaphore {
	s := &semaphore{bug: bug}
	s.changed.L = &s.mu
	return s
}

func (s *semaphore) Acquire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.permits.Load() == 0 {
		s.changed.Wait()
	}
	s.permits.Add(-1)
}

func (s *semaphore) Release() {
	defer lockUnless(s.bug, &s.mu)()
	s.permits.Add(1)
	s.changed.Broadcast()
}

// A lazySemaphore with the bug signals only its first permit, which leaves a second waiter asleep.
type lazySemaphore struct{ semaphore }

func newLazySemaphore(bug bool) Semaphore {
	s := &lazySemaphore{semaphore{bug: bug}}
	s.changed.L = &s.mu
	return s
}

func (s *lazySemaphore) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.permits.Add(1) == 1 || !s.bug {
		s.changed.Signal()
	}
}
