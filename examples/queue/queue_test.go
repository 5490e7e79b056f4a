//go:build bugs

package queue_test

import (
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/examples/queue"
)

type SliceQueue struct {
	cap   int
	items []int
}

func (q *SliceQueue) Push(v int) bool {
	if len(q.items) == q.cap {
		return false
	}
	q.items = append(q.items, v)
	return true
}

func (q *SliceQueue) Pop() (int, bool) {
	if len(q.items) == 0 {
		return 0, false
	}
	v := q.items[0]
	q.items = q.items[1:]
	return v, true
}

type QueueTest struct {
	Cap   int          `hegel:"min=1,max=8"`
	Real  *queue.Queue `hegel:"sut"`
	Model SliceQueue   `hegel:"model"`
}

func (q *QueueTest) Setup() { q.Real = queue.New(q.Cap); q.Model.cap = q.Cap }

func TestQueue(t *testing.T) { hegel.Run(t, &QueueTest{}) }

func TestQueueWraps(t *testing.T) {
	hegel.Replay(t, &QueueTest{}, func(s *hegel.Script) {
		s.Set("Cap", 2)
		s.Call("Push", 0)
		s.Call("Pop")
		s.Call("Push", 0)
		s.Call("Push", 1)
		s.Call("Pop")
	})
}
