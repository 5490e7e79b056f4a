package linear

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// A history holds ops with the order that workers and time impose on them.
type history struct {
	ops      []Op
	lanes    [][]int // each worker's ops, in program order
	lane     []int   // by op: its index in lanes
	deadline []int64 // by op: the earliest End of it and the rest of its lane
}

// A cut counts the ops of each lane that have taken effect.
type cut []int32

func newHistory(ops []Op) history {
	h := history{ops: ops, lane: make([]int, len(ops)), deadline: make([]int64, len(ops))}
	laneOf := map[int]int{}
	for i, op := range ops {
		lane, ok := laneOf[op.Worker]
		if !ok {
			lane = len(h.lanes)
			laneOf[op.Worker] = lane
			h.lanes = append(h.lanes, nil)
		}
		h.lane[i] = lane
		h.lanes[lane] = append(h.lanes[lane], i)
	}
	for _, lane := range h.lanes {
		earliest := int64(math.MaxInt64)
		for _, op := range slices.Backward(lane) {
			earliest = min(earliest, ops[op].End)
			h.deadline[op] = earliest
		}
	}
	return h
}

// next appends to buf the ops that may take effect after c, likeliest first:
// a call usually waits, takes effect and returns at once.
func (h *history) next(buf []int, c cut) []int {
	from := len(buf)
	horizon := int64(math.MaxInt64)
	for i, lane := range h.lanes {
		if int(c[i]) < len(lane) {
			horizon = min(horizon, h.deadline[lane[c[i]]])
		}
	}
	for i, lane := range h.lanes {
		if int(c[i]) < len(lane) && h.ops[lane[c[i]]].Start <= horizon {
			buf = append(buf, lane[c[i]])
		}
	}
	slices.SortStableFunc(buf[from:], func(a, b int) int { return cmp.Compare(h.ops[a].End, h.ops[b].End) })
	return buf
}

// appendKey appends a key for c. No such key is a prefix of another.
func (c cut) appendKey(buf []byte) []byte {
	for _, n := range c {
		buf = binary.AppendUvarint(buf, uint64(n))
	}
	return buf
}

// A memo remembers the states met at each cut.
type memo[S any] struct {
	key      func(buf []byte, state S) ([]byte, bool)
	capacity int // once full, it learns nothing more; zero is no bound
	seen     map[string]struct{}
	buf      []byte
}

// repeats reports whether state has been met at c before, and remembers it.
func (m *memo[S]) repeats(c cut, state S) bool {
	key, ok := m.key(c.appendKey(m.buf[:0]), state)
	if !ok {
		return false
	}
	m.buf = key
	if _, ok := m.seen[string(key)]; ok {
		return true
	}
	if m.seen == nil {
		m.seen = map[string]struct{}{}
	}
	if !exceeds(len(m.seen)+1, m.capacity) {
		m.seen[string(key)] = struct{}{}
	}
	return false
}
