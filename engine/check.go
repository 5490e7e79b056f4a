package engine

// checks is the place reached in one pass over the invariants.
type checks struct {
	which  invariants
	next   int
	sample random // the same for every possible state of the machine
}

type invariants uint8

const (
	everyInvariant  invariants = iota
	stepInvariants             // those that always run, and each other with probability 1/Steps
	finalInvariants            // those that do not always run
)

func (r *Runner) beginChecks(which invariants) {
	r.phase = checking
	r.checks.which, r.checks.next, r.checks.sample = which, 0, random(r.sampling.bits())
	r.main.previous, r.main.serial = r.main.serial, 0
	if which == everyInvariant && r.failed() {
		r.phase = finishing
	}
}

func (r *Runner) check() {
	c, all := &r.checks, r.config.Invariants
	for again := true; again; {
		for c.next < len(all) && !r.failed() {
			i := c.next
			c.next++
			due := c.which != finalInvariants
			if !all[i].Always {
				due = c.which != stepInvariants || r.sampled(i)
			}
			if due {
				r.machine.Invariant(i)
			}
		}
		c.next = 0
		again = r.config.Concurrent && r.nextState()
	}
	r.phase = stepping
	if c.which == finalInvariants {
		r.phase = finishing
	}
}

func (r *Runner) sampled(i int) bool {
	sample := r.checks.sample + random(i)<<32
	return sample.below(r.config.Steps) == 0
}

func (r *Runner) nextState() bool {
	f := r.Failure()
	if f != nil && f.Cause != Assertion && f.Cause != Panic {
		return false
	}
	again, excused := r.machine.NextState(f != nil)
	if excused {
		r.failure.Store(nil)
	}
	return again
}
