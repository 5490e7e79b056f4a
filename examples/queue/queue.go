// Package queue is a bounded queue, tested against a model with no rule written.
package queue

// A Queue is a ring buffer. It has a bug.
type Queue struct {
	ring      []int
	head, len int
}

// New returns an empty queue with room for n values.
func New(n int) *Queue { return &Queue{ring: make([]int, n)} }

// Push adds v at the back, unless the queue is full.
func (q *Queue) Push(v int) bool {
	if q.len == len(q.ring) {
		return false
	}
	q.ring[min(q.head+q.len, len(q.ring)-1)] = v // should wrap around
	q.len++
	return true
}

// Pop removes the value at the front, if there is one.
func (q *Queue) Pop() (int, bool) {
	if q.len == 0 {
		return 0, false
	}
	v := q.ring[q.head]
	q.head, q.len = (q.head+1)%len(q.ring), q.len-1
	return v, true
}
