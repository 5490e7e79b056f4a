package engine

import "sync"

// logs are the bulk of a Runner's memory, which it leaves to the next: fresh pages cost more than
// the steps that fill them.
type logs struct {
	tape   Tape
	calls  []Invocation
	memory memory
}

var spareLogs = sync.Pool{New: func() any { return &logs{tape: make(Tape, 0, 256), calls: make([]Invocation, 0, 64)} }}

func (r *Runner) borrowLogs() {
	r.borrowed = spareLogs.Get().(*logs)
	r.main.tape, r.calls, r.main.memory = r.borrowed.tape, r.borrowed.calls, r.borrowed.memory
}

func (r *Runner) returnLogs() {
	// Frames lead to the user's values, which must not stay reachable.
	for used := r.calls[:cap(r.calls)]; len(used) > 0 && !used[0].Frame.IsNil(); used = used[1:] {
		used[0] = Invocation{}
	}
	*r.borrowed = logs{r.main.tape[:0], r.calls[:0], r.main.memory}
	spareLogs.Put(r.borrowed)
	r.borrowed, r.main.tape, r.calls, r.main.memory = nil, nil, nil, memory{}
}
