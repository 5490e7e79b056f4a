package sched

// firstBackstage numbers the first goroutine that quiet code starts. Those are numbered apart, so
// that they do not shift the system's.
const firstBackstage = 1 << 30

// quietDiscount is how many quiet points count as one towards Config.MaxPoints.
const quietDiscount = 16

// Quiet says whether the calling goroutine is running code that is no part of the schedule, such as
// a model, and returns what it said last. Quiet code keeps the case's clock and locks, but has no
// positions and takes no decisions, so that running more or less of it changes no replay. The
// goroutines that it starts are quiet for good. Outside a case, Quiet does nothing.
func Quiet(quiet bool) (was bool) {
	if t, ok := enter().(*task); ok {
		was, t.quiet, t.quietRun, t.s.waited = t.quiet, quiet, 0, 0
		t.thread.Leave(false)
	}
	return was
}

// quietPoint only sees to it that quiet code which spins starves nobody, and ends.
func (t *task) quietPoint(place string) (pause bool) {
	s := t.s
	t.place = place
	if s.quietPoints++; s.quietPoints%quietDiscount == 0 {
		s.pointsLeft--
	}
	t.quietRun++
	if t.quietRun%quietSlice != 0 {
		return s.pointsLeft <= 0
	}
	s.now += tick << min(t.quietRun/quietSlice/spinTicks, 20)
	return true
}

// quietSlice is so long that only code which waits for something comes to its end.
const quietSlice = 1 << 16

// quietRandom never repeats, so that a specification which depends on chance is seen to.
func (s *scheduler) quietRandom() uint64 {
	s.quietDraws++
	return mix(s.quietDraws)
}

// eligible reports whether a strategy may choose t.
func (t *task) eligible() bool { return !Backstage(t.at.Goroutine) && t.enabled() }
