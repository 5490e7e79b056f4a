package stall

import (
	"encoding/binary"
	"reflect"
	"runtime"
	"slices"
	"time"
)

// A heap dump has no types. A probe is a time.AfterFunc timer of our own, from
// which to learn what such timers look like.
type probe struct {
	timer *time.Timer
	code  uint64 // of its function
}

const probeDelay = 1000 * time.Hour

func newProbe() *probe {
	p := new(probe)
	f := func() { runtime.KeepAlive(p) } // capturing p puts f in the heap
	p.timer, p.code = time.AfterFunc(probeDelay, f), uint64(reflect.ValueOf(f).Pointer())
	return p
}

// A callback is a pending time.AfterFunc.
type callback struct {
	timer    *object
	function Frame // zero if it captures nothing, and so is not in the heap
}

// callbacks finds the pending timers, the probe's included. It returns false if
// the probe does not hold these fields in a row:
//
//	when, period int64 // when is zero once the timer has fired or been stopped
//	start        func  // the same for every AfterFunc
//	arg          any   // the user's func()
func (p *probe) callbacks(h *heap) ([]callback, bool) {
	model := h.at(uint64(reflect.ValueOf(p.timer).Pointer()))
	if model == nil {
		return nil, false
	}
	var arg int
	codeOf := func(timer *object) uint64 {
		if closure := h.at(word(timer.data, arg)); closure != nil {
			return word(closure.data, 0)
		}
		return 0
	}
	for codeOf(model) != p.code {
		if arg++; arg*wordSize >= len(model.data) {
			return nil, false
		}
	}
	start := (arg - 2) * wordSize
	if start < 16 {
		return nil, false
	}
	when := func(timer *object) uint64 { return binary.NativeEndian.Uint64(timer.data[start-16:]) }
	if when(model) < uint64(probeDelay) {
		return nil, false
	}
	signature := func(timer *object) []byte { return timer.data[start : arg*wordSize] }

	var found []callback
	for i := range h.objects {
		o := &h.objects[i]
		if len(o.data) == len(model.data) && slices.Equal(signature(o), signature(model)) && when(o) != 0 {
			found = append(found, callback{o, frameAt(uintptr(codeOf(o)))})
		}
	}
	return found, true
}

func frameAt(pc uintptr) Frame {
	f := runtime.FuncForPC(pc)
	if f == nil {
		return Frame{}
	}
	file, line := f.FileLine(pc)
	return Frame{f.Name(), file, line}
}
