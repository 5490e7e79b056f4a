package linear

import (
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

func newHistory(ops []Op) (h history) {
	h.load(ops)
	return h
}

// load makes h the history of ops, in the memory that it has.
func (h *history) load(ops []Op) {
	n := len(ops)
	h.ops, h.lanes, h.lane, h.deadline = ops, h.lanes[:0], slices.Grow(h.lane[:0], n)[:n], slices.Grow(h.deadline[:0], n)[:n]
	for i, op := range ops {
		lane := slices.IndexFunc(h.lanes, func(lane []int) bool { return ops[lane[0]].Worker == op.Worker })
		if lane < 0 {
			lane = len(h.lanes)
			h.lanes = slices.Grow(h.lanes, 1)[:lane+1]
			h.lanes[lane] = h.lanes[lane][:0]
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
			for j := len(buf) - 1; j > from && h.ops[buf[j]].End < h.ops[buf[j-1]].End; j-- {
				buf[j], buf[j-1] = buf[j-1], buf[j]
			}
		}
	}
	return buf
}

// appendKey appends a key for c. No such key is a prefix of another.
func (c cut) appendKey(buf []byte) []byte {
	for _, n := range c {
		buf = binary.AppendUvarint(buf, uint64(n))
	}
	return buf
}
