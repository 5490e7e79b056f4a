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
	r.checks = checks{which: which, sample: random(r.dice.bits())}
	r.main.previous, r.main.serial = r.main.serial, 0
	if which == everyInvariant && r.failed() {
		r.phase = finishing
	}
}

func (r *Runner) check() {
	c := &r.checks
	for again := true; again; {
		for c.next < len(r.config.Invariants) && !r.failed() {
			c.next++
			if r.due(c.next - 1) {
				r.machine.Invariant(c.next - 1)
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

func (r *Runner) due(i int) bool {
	always := r.config.Invariants[i].Always
	switch r.checks.which {
	case stepInvariants:
		sample := r.checks.sample + random(i)<<32
		return always || sample.below(r.config.Steps) == 0
	case finalInvariants:
		return !always
	}
	return true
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
