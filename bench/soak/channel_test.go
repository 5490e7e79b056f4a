package soak

import "testing"

type channel chan int

func (c channel) Put(v int) { c <- v }
func (c channel) Take() int { return <-c }

func (c channel) TryPut(v int) bool {
	select {
	case c <- v:
		return true
	default:
		return false
	}
}

func (c channel) TryTake() (int, bool) {
	select {
	case v := <-c:
		return v, true
	default:
		return 0, false
	}
}

type boundedQueue struct {
	items    []int
	capacity int
}

func (q *boundedQueue) Ready_Put() bool  { return len(q.items) < q.capacity }
func (q *boundedQueue) Ready_Take() bool { return len(q.items) > 0 }
func (q *boundedQueue) Put(v int)        { q.items = append(q.items, v) }

func (q *boundedQueue) Take() (v int) {
	v, q.items = q.items[0], q.items[1:]
	return v
}

func (q *boundedQueue) TryPut(v int) bool {
	if !q.Ready_Put() {
		return false
	}
	q.Put(v)
	return true
}

func (q *boundedQueue) TryTake() (int, bool) {
	if !q.Ready_Take() {
		return 0, false
	}
	return q.Take(), true
}

type channelMachine struct {
	Capacity int          `hegel:"min=1,max=8"`
	Channel  channel      `hegel:"sut"`
	Model    boundedQueue `hegel:"model"`
}

func (m *channelMachine) Setup() {
	m.Channel, m.Model.capacity = make(channel, m.Capacity), m.Capacity
}

// With no model, nothing says when a call may block, so only those that never do are rules.
type channelAlone struct {
	Channel interface {
		TryPut(int) bool
		TryTake() (int, bool)
	} `hegel:"sut"`
}

func (m *channelAlone) Setup() { m.Channel = make(channel, 4) }

func TestChannel(t *testing.T) { soak(t, &channelMachine{}, &channelAlone{}) }
