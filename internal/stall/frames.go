package stall

import "slices"

// A stack is a goroutine in a heap dump.
type stack struct {
	id        int
	g         uint64   // address of the runtime's record
	state     string   // empty if it can run
	panicking bool     // its frames may resume elsewhere than they stand
	pending   []uint64 // its closure, defers and panics
	frames    []object
}

// roots returns all that s may use as a pointer.
//
// Dead slots hold leftovers from other goroutines, which would tie unrelated
// locks together, so the dump's pointer maps are used where they are exact: in
// a goroutine that stopped of its own accord. They omit variables reached only
// by address, so a pointer into a frame counts all the rest of that frame.
func (s stack) roots() []uint64 {
	exact := !s.panicking && (parked(s.state) || s.state == "sleep" || s.state == "IO wait")
	roots := slices.Clone(s.pending)
	uncounted := make([]int, len(s.frames)) // leading words of each frame
	for i, f := range s.frames {
		uncounted[i] = len(f.data) / wordSize
		roots = append(roots, f.pointers...)
		if !exact {
			roots = append(roots, f.address)
		}
	}
	for n := 0; n < len(roots); n++ {
		if i, ok := find(s.frames, roots[n]); ok {
			f := s.frames[i]
			for from := int(roots[n]-f.address) / wordSize; uncounted[i] > from; {
				uncounted[i]--
				roots = append(roots, word(f.data, uncounted[i]))
			}
		}
	}
	return roots
}
