package soak

import (
	"slices"
	"testing"

	lru "github.com/hashicorp/golang-lru/v2"
)

type entry struct{ key, value int }

// recency lists a cache's entries, oldest first.
type recency struct {
	entries []entry
	size    int
}

func (r *recency) find(key int) int {
	return slices.IndexFunc(r.entries, func(e entry) bool { return e.key == key })
}

func (r *recency) Len() int              { return len(r.entries) }
func (r *recency) Purge()                { r.entries = nil }
func (r *recency) Contains(key int) bool { return r.find(key) >= 0 }

func (r *recency) Add(key, value int) (evicted bool) {
	r.Remove(key)
	if r.entries = append(r.entries, entry{key, value}); len(r.entries) > r.size {
		_, _, evicted = r.RemoveOldest()
	}
	return evicted
}

func (r *recency) Peek(key int) (int, bool) {
	if i := r.find(key); i >= 0 {
		return r.entries[i].value, true
	}
	return 0, false
}

func (r *recency) Get(key int) (int, bool) {
	value, ok := r.Peek(key)
	if ok {
		r.Add(key, value)
	}
	return value, ok
}

func (r *recency) PeekOrAdd(key, value int) (previous int, ok, evicted bool) {
	previous, ok = r.Peek(key)
	return previous, ok, !ok && r.Add(key, value)
}

func (r *recency) Remove(key int) bool {
	i := r.find(key)
	if i >= 0 {
		r.entries = slices.Delete(r.entries, i, i+1)
	}
	return i >= 0
}

func (r *recency) RemoveOldest() (key, value int, ok bool) {
	if len(r.entries) == 0 {
		return 0, 0, false
	}
	oldest := r.entries[0]
	return oldest.key, oldest.value, r.Remove(oldest.key)
}

func (r *recency) Keys() []int {
	keys := []int{}
	for _, e := range r.entries {
		keys = append(keys, e.key)
	}
	return keys
}

type lruAlone struct {
	Size  int                  `hegel:"min=1,max=8"`
	Cache *lru.Cache[int, int] `hegel:"sut"`
	_     struct{}             `hegel:"rule=Resize,weight=0"` // takes time in proportion to a negative size
}

func (m *lruAlone) Setup() (err error) {
	m.Cache, err = lru.New[int, int](m.Size)
	return err
}

type lruMachine struct {
	Size  int                  `hegel:"min=1,max=8"`
	Cache *lru.Cache[int, int] `hegel:"sut"`
	Model recency              `hegel:"model"`
}

func (m *lruMachine) Setup() (err error) {
	m.Model.size = m.Size
	m.Cache, err = lru.New[int, int](m.Size)
	return err
}

func TestLRU(t *testing.T) { soak(t, &lruMachine{}, &lruAlone{}) }
