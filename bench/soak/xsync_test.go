package soak

import (
	"testing"

	"github.com/puzpuzpuz/xsync/v4"
)

// intMap leaves out Range and Size, which promise no snapshot, and Clear, which is not
// linearizable: see TestXsyncLosesAClear in package concurrent.
type intMap struct{ entries map[int]int }

func (m *intMap) Delete(key int)   { delete(m.entries, key) }
func (m *intMap) Store(key, v int) { m.entries[key] = v }

func (m *intMap) Load(key int) (int, bool) {
	v, ok := m.entries[key]
	return v, ok
}

func (m *intMap) LoadAndDelete(key int) (int, bool) {
	defer m.Delete(key)
	return m.Load(key)
}

func (m *intMap) LoadOrStore(key, v int) (int, bool) {
	old, loaded := m.Load(key)
	if loaded {
		return old, true
	}
	m.Store(key, v)
	return v, false
}

type xsyncMachine struct {
	Map   *xsync.Map[int, int] `hegel:"sut"`
	Model intMap               `hegel:"model"`
}

func (m *xsyncMachine) Setup() {
	m.Map, m.Model.entries = xsync.NewMap[int, int](), map[int]int{}
}

func TestXsyncMap(t *testing.T) { soak(t, &xsyncMachine{}, nil) }
