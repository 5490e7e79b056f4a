package stall

import "slices"

// stuckForEver returns the goroutines that wait on a sync value which no code
// that may still run can reach.
func stuckForEver(h *heap, roles map[int]role, callbacks []callback) map[int]bool {
	w := walk{heap: h, reached: map[*object]bool{}, records: map[uint64]bool{}}
	alive := false
	var roots []uint64
	for _, c := range callbacks {
		if c.function.watchdog() {
			w.reached[c.timer] = true // leave out what it holds
		} else {
			alive, roots = true, append(roots, c.timer.address)
		}
	}
	var waiters []stack
	for _, s := range h.goroutines {
		w.records[s.g] = true
		role := roles[s.id]
		if s.state == "" {
			role = actor // whatever it was, it has woken
		}
		switch {
		case role == harness:
		case onSync(s.state):
			waiters = append(waiters, s)
		default:
			alive, roots = alive || role == actor, append(roots, s.roots()...)
		}
	}

	if alive {
		w.from(roots)
		w.from(h.globals)
		// A waiter that may be woken may in turn wake others.
		for n := -1; n != len(waiters); {
			n = len(waiters)
			waiters = slices.DeleteFunc(waiters, func(s stack) bool {
				if lock := w.awaited(s); lock != nil && !w.reached[lock] {
					return false
				}
				w.from(s.roots())
				return true
			})
		}
	}
	stuck := map[int]bool{}
	for _, s := range waiters {
		stuck[s.id] = true
	}
	return stuck
}

// A walk marks the objects that user code can reach.
type walk struct {
	*heap
	reached map[*object]bool
	records map[uint64]bool // addresses of the runtime's goroutine records
}

func (w *walk) from(roots []uint64) {
	for todo := slices.Clone(roots); len(todo) > 0; {
		o := w.at(todo[len(todo)-1])
		todo = todo[:len(todo)-1]
		if o != nil && !w.reached[o] && !w.bookkeeping(o) {
			w.reached[o] = true
			todo = append(todo, o.pointers...)
		}
	}
}

// bookkeeping reports whether o is the runtime's record of a goroutine, or of
// a wait, which starts with a pointer to the former. These lead from the
// runtime's globals to every awaited lock, but user code cannot follow them.
func (w *walk) bookkeeping(o *object) bool {
	return w.records[o.address] || w.records[word(o.data, 0)]
}

// awaited returns the object that holds the sync value on which s waits, or
// nil if that is outside the heap, as a package-level variable is.
func (w *walk) awaited(s stack) *object {
	record := w.at(s.g)
	if record == nil {
		return nil
	}
	for _, p := range record.pointers {
		if wait := w.at(p); wait != nil && word(wait.data, 0) == s.g {
			if o := w.at(word(wait.data, waitElem)); o != nil && !w.bookkeeping(o) {
				return o
			}
		}
	}
	return nil
}

// waitElem is the word of a runtime.sudog that points to the awaited value.
const waitElem = 3
