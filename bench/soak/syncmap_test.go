package soak

import (
	"sync"
	"testing"
)

// plainMap leaves out Range, which promises no snapshot.
type plainMap struct{ entries map[any]any }

func (m *plainMap) Clear()           { m.entries = map[any]any{} }
func (m *plainMap) Delete(key any)   { delete(m.entries, key) }
func (m *plainMap) Store(key, v any) { m.entries[key] = v }

func (m *plainMap) Load(key any) (any, bool) {
	v, ok := m.entries[key]
	return v, ok
}

func (m *plainMap) LoadAndDelete(key any) (any, bool) {
	defer m.Delete(key)
	return m.Load(key)
}

func (m *plainMap) Swap(key, v any) (any, bool) {
	defer m.Store(key, v)
	return m.Load(key)
}

func (m *plainMap) LoadOrStore(key, v any) (any, bool) {
	if old, ok := m.Load(key); ok {
		return old, true
	}
	m.Store(key, v)
	return v, false
}

func (m *plainMap) CompareAndSwap(key, old, v any) bool {
	swaps := m.CompareAndDelete(key, old)
	if swaps {
		m.Store(key, v)
	}
	return swaps
}

func (m *plainMap) CompareAndDelete(key, old any) bool {
	if v, ok := m.Load(key); !ok || v != old {
		return false
	}
	m.Delete(key)
	return true
}

type syncMapMachine struct {
	Map   sync.Map `hegel:"sut"`
	Model plainMap `hegel:"model"`
}

func (m *syncMapMachine) Setup() { m.Model.Clear() }

type syncMapAlone struct {
	Map sync.Map `hegel:"sut"`
}

func TestSyncMap(t *testing.T) { soak(t, &syncMapMachine{}, &syncMapAlone{}) }
