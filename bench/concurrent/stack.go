package concurrent

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Stack returns its newest value first.
type Stack interface {
	Push(value int)
	Pop() (int, bool)
}

type stackModel struct{ items []int }

func (m *stackModel) Push(value int) { m.items = append(m.items, value) }

func (m *stackModel) Pop() (int, bool) {
	if len(m.items) == 0 {
		return 0, false
	}
	value := m.items[len(m.items)-1]
	m.items = m.items[:len(m.items)-1]
	return value, true
}

func (m stackModel) clone() stackModel       { return stackModel{slices.Clone(m.items)} }
func (m stackModel) equal(o stackModel) bool { return slices.Equal(m.items, o.items) }

var stacks = family[Stack, stackModel]{ops: []op[Stack]{
	func(s Stack, _, v int) result { s.Push(v); return result{} },
	func(s Stack, _, _ int) result { v, ok := s.Pop(); return result{v, ok} },
}}

// A freeListStack is Treiber's stack. With the bug it reuses nodes, so that a Pop can take a head
// that has left and come back for one that never moved.
type freeListStack struct {
	bug  bool
	head atomic.Pointer[node]
	free chan *node
}

type node struct {
	value atomic.Int64
	next  atomic.Pointer[node]
}

func newFreeListStack(bug bool) Stack { return &freeListStack{bug: bug, free: make(chan *node, 8)} }

func (s *freeListStack) Push(value int) {
	var n *node
	select {
	case n = <-s.free:
	default:
		n = new(node)
	}
	n.value.Store(int64(value))
	for {
		head := s.head.Load()
		if n.next.Store(head); s.head.CompareAndSwap(head, n) {
			return
		}
	}
}

func (s *freeListStack) Pop() (int, bool) {
	for n := s.head.Load(); n != nil; n = s.head.Load() {
		if s.head.CompareAndSwap(n, n.next.Load()) {
			value := int(n.value.Load())
			s.recycle(n)
			return value, true
		}
	}
	return 0, false
}

func (s *freeListStack) recycle(n *node) {
	if s.bug {
		select {
		case s.free <- n:
		default:
		}
	}
}

// An arrayStack with the bug lets go of its lock when it has claimed a slot, before it fills it.
type arrayStack struct {
	bug   bool
	mu    sync.Mutex
	slots []*atomic.Int64
}

func (s *arrayStack) Push(value int) {
	slot := new(atomic.Int64)
	if s.bug {
		defer slot.Store(int64(value))
	} else {
		slot.Store(int64(value))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slots = append(s.slots, slot)
}

func (s *arrayStack) Pop() (int, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.slots) == 0 {
		return 0, false
	}
	slot := s.slots[len(s.slots)-1]
	s.slots = s.slots[:len(s.slots)-1]
	return int(slot.Load()), true
}
