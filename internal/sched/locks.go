package sched

import (
	"slices"
	"sync"
	"unsafe"
)

// A lockOp is what the patched package sync is about to do to a lock. A task waits
// here until the real operation cannot block on another task.
type lockOp uint8

const (
	exclude    lockOp = iota // lock a Mutex, or an RWMutex against writers and new readers
	read                     // lock an RWMutex for reading
	write                    // after exclude, wait for an RWMutex's readers to leave
	unlock                   // undo exclude and write
	readUnlock               // undo read
	triedRead                // TryRLock has succeeded
)

func (op lockOp) String() string {
	return [...]string{exclude: "sync.Mutex.Lock", read: "sync.RWMutex.RLock", write: "sync.RWMutex.Lock"}[op]
}

// A hold is a task's claim on a lock, granted or awaited.
type hold struct {
	lock  unsafe.Pointer
	op    lockOp
	owner *task
	taken Access
}

func (h hold) blocks(wanted hold) bool {
	return h.lock == wanted.lock && (h.op == read) == (wanted.op == write)
}

func (s *scheduler) grants(wanted hold) bool {
	for _, h := range s.holds {
		if h.blocks(wanted) {
			return false
		}
	}
	return true
}

// Lock is an operation on a sync.Mutex or sync.RWMutex.
func (t *task) Lock(lock unsafe.Pointer, op uint8) (pause bool) {
	switch op := lockOp(op); op {
	case unlock, readUnlock:
		t.drop(lock, op == readUnlock)
		return false
	case triedRead:
		t.awaited = hold{lock, read, t, t.access(false)}
	default:
		t.awaited = hold{lock, op, t, t.access(op != read)}
		if !t.s.grants(t.awaited) {
			return true
		}
	}
	t.takeAwaitedLock()
	return false
}

func (t *task) takeAwaitedLock() {
	if t.awaited.lock == nil {
		return
	}
	if t.awaited.op == write {
		t.drop(t.awaited.lock, false)
	}
	t.s.holds = append(t.s.holds, t.awaited)
	t.awaited = hold{}
}

// drop forgets t's hold on a lock or, as any goroutine may unlock, someone else's.
func (t *task) drop(lock unsafe.Pointer, reading bool) {
	found := -1
	for i, h := range slices.Backward(t.s.holds) {
		if h.lock == lock && (h.op == read) == reading {
			if found = i; h.owner == t {
				break
			}
		}
	}
	if found >= 0 {
		t.s.holds = slices.Delete(t.s.holds, found, found+1)
	}
}

// blockers returns the holds that t waits for.
func (t *task) blockers() []hold {
	return slices.DeleteFunc(slices.Clone(t.s.holds), func(h hold) bool { return !h.blocks(t.awaited) })
}

// locksFormCycle reports whether some task waits, through others, for a lock of its own.
func (s *scheduler) locksFormCycle() bool {
	for _, start := range s.tasks {
		reached := []*task{start}
		for i := 0; i < len(reached); i++ {
			for _, h := range reached[i].blockers() {
				if h.owner == start {
					return true
				}
				if !slices.Contains(reached, h.owner) {
					reached = append(reached, h.owner)
				}
			}
		}
	}
	return false
}

// release unlocks the real lock, for an owner that will never run again.
func (h hold) release() {
	switch h.op {
	case read:
		(*sync.RWMutex)(h.lock).RUnlock()
	case write:
		(*sync.RWMutex)(h.lock).Unlock()
	default:
		(*sync.Mutex)(h.lock).Unlock() // An RWMutex begins with its writers' Mutex.
	}
}
