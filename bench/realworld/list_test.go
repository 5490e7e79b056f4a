package realworld

import (
	"container/list"
	"slices"
	"testing"

	"github.com/hegel/hegel"
)

// listMachine keeps removed elements in the pool: list promises to ignore them.
type listMachine struct {
	Elements hegel.Pool[*list.Element]
	real     list.List
	order    []*list.Element
}

func (m *listMachine) Rule_PushFront(v int) *list.Element { return m.insert(0, m.real.PushFront(v)) }

func (m *listMachine) Rule_PushBack(v int) *list.Element {
	return m.insert(len(m.order), m.real.PushBack(v))
}

func (m *listMachine) Rule_InsertBefore(v int, mark *list.Element) *list.Element {
	e := m.real.InsertBefore(v, mark)
	if i := slices.Index(m.order, mark); i >= 0 {
		m.insert(i, e)
	}
	return e
}

func (m *listMachine) Rule_Remove(e *list.Element) {
	m.real.Remove(e)
	m.remove(e)
}

func (m *listMachine) Rule_MoveToFront(e *list.Element) {
	m.real.MoveToFront(e)
	if m.remove(e) {
		m.insert(0, e)
	}
}

func (m *listMachine) Rule_MoveAfter(e, mark *list.Element) {
	m.real.MoveAfter(e, mark)
	if e != mark && slices.Contains(m.order, mark) && m.remove(e) {
		m.insert(slices.Index(m.order, mark)+1, e)
	}
}

func (m *listMachine) Invariant_Always_OrderBothWays() bool {
	var forward, backward []*list.Element
	for e := m.real.Front(); e != nil; e = e.Next() {
		forward = append(forward, e)
	}
	for e := m.real.Back(); e != nil; e = e.Prev() {
		backward = append(backward, e)
	}
	slices.Reverse(backward)
	return m.real.Len() == len(m.order) && slices.Equal(forward, m.order) && slices.Equal(backward, m.order)
}

func (m *listMachine) insert(i int, e *list.Element) *list.Element {
	m.order = slices.Insert(m.order, i, e)
	return e
}

func (m *listMachine) remove(e *list.Element) bool {
	i := slices.Index(m.order, e)
	if i >= 0 {
		m.order = slices.Delete(m.order, i, i+1)
	}
	return i >= 0
}

func TestContainerList(t *testing.T) { hegel.Run(t, &listMachine{}) }
