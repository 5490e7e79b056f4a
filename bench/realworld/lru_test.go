package realworld

import (
	"maps"
	"slices"
	"testing"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

type lruMachine struct {
	Size int `hegel:"min=1,max=8"`

	cache  *lru.Cache[string, int]
	keys   []string // oldest first
	values map[string]int
	// Counts of callbacks, since Purge calls back in no set order.
	evicted, wantEvicted map[lruEntry]int
}

type lruEntry struct {
	key   string
	value int
}

func (m *lruMachine) Setup() (err error) {
	m.values, m.evicted, m.wantEvicted = map[string]int{}, map[lruEntry]int{}, map[lruEntry]int{}
	m.cache, err = lru.NewWithEvict(m.Size, func(k string, v int) { m.evicted[lruEntry{k, v}]++ })
	return err
}

func (m *lruMachine) Rule_Add(t *hegel.T, k string, v int) {
	m.values[k] = v
	m.touch(k)
	if got, want := m.cache.Add(k, v), m.trim(m.Size) > 0; got != want {
		t.Errorf("evicted = %v, want %v", got, want)
	}
}

func (m *lruMachine) Rule_Get(t *hegel.T, k string) {
	want, present := m.values[k]
	if present {
		m.touch(k)
	}
	if got, ok := m.cache.Get(k); got != want || ok != present {
		t.Errorf("got %v, %v, want %v, %v", got, ok, want, present)
	}
}

func (m *lruMachine) Rule_Peek(t *hegel.T, k string) {
	want, present := m.values[k]
	if got, ok := m.cache.Peek(k); got != want || ok != present {
		t.Errorf("got %v, %v, want %v, %v", got, ok, want, present)
	}
}

func (m *lruMachine) Rule_Remove(t *hegel.T, k string) {
	_, present := m.values[k]
	if present {
		m.evict(k)
	}
	if got := m.cache.Remove(k); got != present {
		t.Errorf("present = %v, want %v", got, present)
	}
}

func (m *lruMachine) Rule_Resize(t *hegel.T) {
	m.Size = hegel.Draw(t, gen.Range(1, 8))
	if got, want := m.cache.Resize(m.Size), m.trim(m.Size); got != want {
		t.Errorf("evicted %d, want %d", got, want)
	}
}

func (m *lruMachine) Rule_Purge() {
	m.cache.Purge()
	m.trim(0)
}

func (m *lruMachine) Invariant_Always_Order() bool     { return slices.Equal(m.cache.Keys(), m.keys) }
func (m *lruMachine) Invariant_Always_Callbacks() bool { return maps.Equal(m.evicted, m.wantEvicted) }

func (m *lruMachine) unlist(k string) {
	m.keys = slices.DeleteFunc(m.keys, func(old string) bool { return old == k })
}

func (m *lruMachine) touch(k string) {
	m.unlist(k)
	m.keys = append(m.keys, k)
}

func (m *lruMachine) evict(k string) {
	m.wantEvicted[lruEntry{k, m.values[k]}]++
	delete(m.values, k)
	m.unlist(k)
}

func (m *lruMachine) trim(size int) (evicted int) {
	for ; len(m.keys) > size; evicted++ {
		m.evict(m.keys[0])
	}
	return evicted
}

func TestGolangLRU(t *testing.T) { hegel.Run(t, &lruMachine{}) }
