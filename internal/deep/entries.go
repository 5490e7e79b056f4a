package deep

import (
	"reflect"
	"sync"
	"unsafe"
)

// entries is a private, shallow copy of a map's contents, which gives its keys
// and values addresses.
type entries struct {
	*entryPlan
	data  unsafe.Pointer
	count int
}

func (e entries) keyAt(i int) unsafe.Pointer   { return unsafe.Add(e.data, uintptr(i)*e.size) }
func (e entries) valueAt(i int) unsafe.Pointer { return unsafe.Add(e.keyAt(i), e.valueOffset) }

// entriesAt reads the map or sync.Map at addr.
func (s *slot) entriesAt(addr unsafe.Pointer) entries {
	if s.kind == syncMapSlot {
		var pairs [][2]any
		// Range would write to an unused map.
		if !s.own.at(addr).IsZero() {
			for k, v := range (*sync.Map)(addr).Range {
				pairs = append(pairs, [2]any{k, v})
			}
		}
		return entries{s.entry, unsafe.Pointer(unsafe.SliceData(pairs)), len(pairs)}
	}
	if native := s.entry.native; native != nil {
		data, count := native.entries(*(*unsafe.Pointer)(addr))
		return entries{s.entry, data, count}
	}
	m := s.own.at(addr)
	n := m.Len()
	if n == 0 {
		return entries{entryPlan: s.entry}
	}
	e := entries{s.entry, reflect.MakeSlice(s.entry.sliceType, n, n).UnsafePointer(), 0}
	for it := m.MapRange(); e.count < n && it.Next(); e.count++ {
		e.key.at(e.keyAt(e.count)).SetIterKey(it)
		e.value.at(e.valueAt(e.count)).SetIterValue(it)
	}
	return e
}

func (e entries) fillMap(m reflect.Value) {
	for i := range e.count {
		m.SetMapIndex(e.key.at(e.keyAt(i)), e.value.at(e.valueAt(i)))
	}
}

func (e entries) fillSyncMap(m *sync.Map) {
	*m = sync.Map{}
	for i := range e.count {
		m.Store(*(*any)(e.keyAt(i)), *(*any)(e.valueAt(i)))
	}
}
