package engine

import "sync"

// logs are the bulk of a Runner's memory, which it leaves to the next: fresh pages cost more than
// the steps that fill them.
type logs struct {
	tape  Tape
	calls []Invocation
}

var spareLogs = sync.Pool{New: func() any { return &logs{make(Tape, 0, 256), make([]Invocation, 0, 64)} }}

func (r *Runner) borrowLogs() {
	spare := spareLogs.Get().(*logs)
	r.main.tape, r.calls = spare.tape, spare.calls
}

func (r *Runner) returnLogs() {
	// Frames lead to the user's values, which must not stay reachable.
	for used := r.calls[:cap(r.calls)]; len(used) > 0 && !used[0].Frame.IsNil(); used = used[1:] {
		used[0] = Invocation{}
	}
	spareLogs.Put(&logs{r.main.tape[:0], r.calls[:0]})
	r.main.tape, r.calls = nil, nil
}
