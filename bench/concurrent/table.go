package concurrent

import (
	"maps"
	"sync"
	"sync/atomic"
)

// A Table maps keys to values.
type Table interface {
	Get(key int) (int, bool)
	// Add stores the value if the key is absent, and reports whether it was.
	Add(key, value int) bool
	Delete(key int)
}

type tableModel struct{ items map[int]int }

func (m *tableModel) Get(key int) (int, bool) { v, ok := m.items[key]; return v, ok }
func (m *tableModel) Delete(key int)          { delete(m.items, key) }

func (m *tableModel) Add(key, value int) bool {
	if _, ok := m.items[key]; ok {
		return false
	}
	if m.items == nil {
		m.items = map[int]int{}
	}
	m.items[key] = value
	return true
}

func (m tableModel) clone() tableModel       { return tableModel{maps.Clone(m.items)} }
func (m tableModel) equal(o tableModel) bool { return maps.Equal(m.items, o.items) }

var tables = family[Table, tableModel]{ops: []op[Table]{
	func(t Table, k, _ int) result { v, ok := t.Get(k); return result{v, ok} },
	func(t Table, k, v int) result { return result{ok: t.Add(k, v)} },
	func(t Table, k, _ int) result { t.Delete(k); return result{} },
}}

// A lockedTable with the bug does not look again once it has the write lock.
type lockedTable struct {
	bug   bool
	mu    sync.RWMutex
	items map[int]int
}

func (t *lockedTable) Get(key int) (int, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	v, ok := t.items[key]
	return v, ok
}

func (t *lockedTable) Add(key, value int) bool {
	if _, ok := t.Get(key); ok {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, ok := t.items[key]; ok && !t.bug {
		return false
	}
	t.items[key] = value
	return true
}

func (t *lockedTable) Delete(key int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.items, key)
}

// A growingTable has a lock per bucket, and doubles when one holds more than two keys.
// With the bug, Add may write to a bucket that has just been replaced.
type growingTable struct {
	bug     bool
	buckets atomic.Pointer[[]bucket]
}

type bucket struct {
	sync.Mutex
	tableModel
	retired bool
}

const maxBuckets = 64

func newGrowingTable(bug bool) Table {
	t := &growingTable{bug: bug}
	t.buckets.Store(&[]bucket{{}})
	return t
}

func bucketOf(buckets []bucket, key int) *bucket { return &buckets[uint(key)%uint(len(buckets))] }

func (t *growingTable) lock(key int, careless bool) *bucket {
	for {
		b := bucketOf(*t.buckets.Load(), key)
		if b.Lock(); careless || !b.retired {
			return b
		}
		b.Unlock()
	}
}

func (t *growingTable) Get(key int) (int, bool) {
	b := t.lock(key, false)
	defer b.Unlock()
	return b.Get(key)
}

func (t *growingTable) Delete(key int) {
	b := t.lock(key, false)
	defer b.Unlock()
	b.Delete(key)
}

func (t *growingTable) Add(key, value int) bool {
	b := t.lock(key, t.bug)
	added, full := b.Add(key, value), len(b.items) > 2
	b.Unlock()
	if added && full {
		t.grow(*t.buckets.Load())
	}
	return added
}

func (t *growingTable) grow(old []bucket) {
	for i := range old {
		old[i].Lock()
		defer old[i].Unlock()
	}
	if old[0].retired || len(old) == maxBuckets {
		return
	}
	next := make([]bucket, 2*len(old))
	for i := range old {
		old[i].retired = true
		for key, value := range old[i].items {
			bucketOf(next, key).Add(key, value)
		}
	}
	t.buckets.Store(&next)
}

// A cachedTable reads through a cache. With the bug, a fill can follow the Delete that should
// have undone it.
type cachedTable struct {
	bug          bool
	mu           sync.RWMutex
	store, cache lockedTable
}

func newCachedTable(bug bool) Table {
	return &cachedTable{bug: bug, store: lockedTable{items: map[int]int{}}, cache: lockedTable{items: map[int]int{}}}
}

func (t *cachedTable) Add(key, value int) bool { return t.store.Add(key, value) }

func (t *cachedTable) Get(key int) (int, bool) {
	if v, ok := t.cache.Get(key); ok {
		return v, true
	}
	defer lockUnless(t.bug, t.mu.RLocker())()
	v, ok := t.store.Get(key)
	if ok {
		t.cache.Add(key, v)
	}
	return v, ok
}

func (t *cachedTable) Delete(key int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cache.Delete(key)
	t.store.Delete(key)
}
