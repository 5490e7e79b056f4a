package sched

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A Strategy is a way to make decisions.
type Strategy int

const (
	// Mixed uses one of the next three in each step.
	Mixed Strategy = iota
	// RandomWalk preempts at each point with some probability.
	RandomWalk
	// PCT runs the goroutine of highest random priority, and now and then demotes it
	// (Burckhardt and others, ASPLOS 2010).
	PCT
	// FewPreemptions preempts at one to three random points, fewer more often.
	FewPreemptions
	// Replay follows Config.Schedule.
	Replay
)

// A strategy answers for the task that is running, or has just stopped. A nil
// task, false or zero asks for the default.
type strategy interface {
	beginStep(step int)
	beginRound()
	preempt(*task) *task
	pick(*task) *task
	advance(*task) bool
	shuffle(*task) int
	reseed() int
}

// maxDecisions bounds what an explorer decides in one step. That keeps schedules
// short, and leaves the rest of a long step to the default, which is fair.
const maxDecisions = 256

// An explorer makes decisions at random.
type explorer struct {
	seed      uint64
	source    rand.PCG
	requested Strategy

	current   Strategy
	decisions int
	points    int   // of this step
	marks     []int // the points at which to preempt or demote
	odds      int   // against a random walk's preempting, as a power of two
	lowest    int   // priority
	impatient bool  // whether this step moves the clock early
	advanced  bool  // whether it just did

	inRound     bool
	roundPoints int // the length of the last round, as a guess at the next
}

func (e *explorer) intN(n int) int { return int(e.source.Uint64() % uint64(n)) }

func (e *explorer) beginStep(int) {
	if e.inRound {
		e.roundPoints = e.points
	}
	e.inRound, e.decisions = false, 0
	e.plan(0)
}

func (e *explorer) beginRound() {
	e.inRound = true
	e.plan(e.roundPoints)
}

// plan draws the tactics for a stretch that may have the given number of points.
func (e *explorer) plan(length int) {
	if length == 0 || e.intN(4) == 0 {
		length = 4 << e.intN(7)
	}
	if e.current = e.requested; e.current == Mixed {
		e.current = RandomWalk + Strategy(e.intN(3))
	}
	e.points, e.marks = 0, e.marks[:0]
	for range 1 + e.intN(5)/2 {
		e.marks = append(e.marks, 1+e.intN(length))
	}
	e.odds = 1 + e.intN(max(3, bits.Len(uint(length))-2))
	e.impatient = e.intN(3) == 0
}

// spend reports whether the step may have one more decision.
func (e *explorer) spend() bool {
	e.decisions++
	return e.decisions <= maxDecisions
}

func (e *explorer) preempt(t *task) (next *task) {
	e.points++
	if e.decisions >= maxDecisions {
		return nil
	}
	marked := slices.Contains(e.marks, e.points) || e.advanced
	e.advanced = false
	switch e.current {
	case PCT:
		if marked {
			e.demote(t)
		}
		next = e.highest(t.s.tasks)
	case RandomWalk:
		marked = e.source.Uint64()&(1<<e.odds-1) == 0
		fallthrough
	default:
		if marked {
			next = e.other(t)
		}
	}
	if next == nil || next == t || !e.spend() {
		return nil
	}
	return next
}

func (e *explorer) pick(t *task) *task {
	if !e.spend() {
		return nil
	}
	if e.current != PCT {
		return e.other(t)
	}
	if t.enabled() {
		e.demote(t)
	}
	return e.highest(t.s.tasks)
}

func (e *explorer) advance(*task) bool {
	e.advanced = e.impatient && e.intN(8) == 0 && e.spend()
	return e.advanced
}

func (e *explorer) shuffle(*task) int {
	if !e.spend() {
		return 0
	}
	return e.intN(1 << 10)
}

// reseed draws nothing from the source, since a lazily made map may be all that asks.
func (e *explorer) reseed() int { return int(mix(e.seed) >> 34) }

// other returns a random enabled task but t, or nil.
func (e *explorer) other(t *task) (chosen *task) {
	seen := 0
	for _, candidate := range t.s.tasks {
		if candidate != t && candidate.eligible() {
			if seen++; e.intN(seen) == 0 {
				chosen = candidate
			}
		}
	}
	return chosen
}

func (e *explorer) demote(t *task) {
	e.lowest--
	t.priority = e.lowest
}

// highest returns the enabled task of highest priority, or nil.
func (e *explorer) highest(tasks []*task) (best *task) {
	for _, t := range tasks {
		if t.priority == 0 {
			t.priority = 1 + e.intN(1<<30)
		}
		if (best == nil || t.priority > best.priority) && t.eligible() {
			best = t
		}
	}
	return best
}
