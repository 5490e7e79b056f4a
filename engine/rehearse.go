package engine

import "slices"

// SetupChoices returns a copy of what the current case chose before its first step.
func (r *Runner) SetupChoices() Tape {
	tape := r.main.tape
	return slices.Clone(tape[1:tape.End(0)])
}

// Draws returns a copy of what a call of the current step drew while it ran.
func (r *Runner) Draws(c *Invocation) Tape {
	tape := r.main.tape
	at := len(tape) - 1
	for tape[at].Kind != Call || tape[at].Label != c.Serial {
		at--
	}
	return slices.Clone(tape[at+1+int(c.argChoices) : tape.End(at)])
}

// A Rehearsal is the outcome of [Runner.Rehearse].
type Rehearsal struct {
	Failure  *Failure
	Rejected bool
	Misfit   bool
}

// Rehearse runs f as the call with the given serial number, outside any case, with the main worker
// following script. It is for a Runner that is never Run, whose machine serves as a specification.
// If f may unwind, it gets a goroutine of its own.
func (r *Runner) Rehearse(serial uint32, script Tape, mayUnwind bool, f func()) (out Rehearsal) {
	w := r.main
	w.reset(0)
	w.Follow(script)
	w.serial = serial
	if mayUnwind {
		done := make(chan struct{}) // made here, as it must belong to the enclosure of the case, if any
		go func() {
			defer close(done)
			r.guard(w.token, f, func(panicked any) {
				w.reclaim()
				out.Rejected = r.explain(w, panicked)
			})
		}()
		<-done
	} else {
		f()
	}
	out.Failure, out.Misfit = r.failure.Swap(nil), w.misfit
	return out
}
