package concurrent

import (
	"sync"
	"sync/atomic"
)

// A Register keeps its value in two words. Load reports whether they agree.
type Register interface {
	Load() (value int, whole bool)
	Store(value int)
}

type registerModel struct{ value int }

func (m *registerModel) Load() (int, bool) { return m.value, true }
func (m *registerModel) Store(value int)   { m.value = value }

func (m registerModel) clone() registerModel       { return m }
func (m registerModel) equal(o registerModel) bool { return m == o }

var registers = family[Register, registerModel]{ops: []op[Register]{
	func(r Register, _, _ int) result { v, ok := r.Load(); return result{v, ok} },
	func(r Register, _, v int) result { r.Store(v); return result{} },
}}

type words struct{ first, second atomic.Int64 }

func (w *words) load() (int, bool) { v := w.first.Load(); return int(v), v == w.second.Load() }
func (w *words) store(v int)       { w.first.Store(int64(v)); w.second.Store(int64(v)) }

// A seqlock with the bug misses a write that begins during a read.
type seqlock struct {
	bug     bool
	mu      sync.Mutex
	version atomic.Int64 // odd during a write
	words
}

func (s *seqlock) Store(value int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version.Add(1)
	s.store(value)
	s.version.Add(1)
}

func (s *seqlock) Load() (int, bool) {
	if before := s.version.Load(); before%2 == 0 {
		if v, whole := s.load(); s.bug || s.version.Load() == before {
			return v, whole
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.load()
}

// A doubleBuffer writes to the side that is not being shown. With the bug, a reader checks only
// that its side is shown again, which it is after two writes.
type doubleBuffer struct {
	bug     bool
	mu      sync.Mutex
	version atomic.Int64
	sides   [2]words
}

func (d *doubleBuffer) Store(value int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sides[(d.version.Load()+1)%2].store(value)
	d.version.Add(1)
}

func (d *doubleBuffer) Load() (int, bool) {
	for {
		before := d.version.Load()
		v, whole := d.sides[before%2].load()
		if after := d.version.Load(); after == before || d.bug && after%2 == before%2 {
			return v, whole
		}
	}
}
