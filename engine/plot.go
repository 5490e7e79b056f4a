package engine

import "slices"

// A plot is how the calls of an invented round relate. Calls chosen apart seldom conflict.
type plot struct {
	roles bool // each worker keeps to one rule, as readers and writers do
	twins bool // every worker has the rules of the first
	// oneKey gives all calls the same first argument.
	oneKey bool
	// ring has twins hand an argument on, as in Move(a, b), Move(b, c), Move(c, a).
	ring bool
	// wakeUp has all workers but the last make a call that may block, and the last release them.
	wakeUp bool
}

// Rounds in 16 that have each plot.
const (
	roleShare = 3
	twinShare = 4
	keyShare  = 6
	ringShare = 2
	wakeShare = 4
	evenShare = 10 // the workers make equally many calls, so that each has another to meet
)

// The calls of one worker in a round. Half of all rounds are duels: most races take only two
// workers, and two start soonest and need no more processors than a small machine has.
var (
	anyLengths   = [...]int{0, 1, 1, 1, 2, 2, 3, 3, 4, maxCalls}
	duelLengths  = [...]int{1, 1, 2, 2, 3, 4, maxCalls, maxCalls, maxCalls, maxCalls}
	briefLengths = [...]int{1, 1, 1, 1, 2, 2, 2, 2, 3, 3}
)

func (r *Runner) inventRound() {
	r.group = r.config.Rules[r.all.retry(&r.dice, r.misses)].Group
	if r.steps < r.fillSteps {
		if r.burst = maxCalls; r.brief {
			r.burst = 1 + r.dice.below(maxCalls)
		}
		return
	}
	r.wanted = r.wanted[:0]
	if !r.castWakeUp() {
		r.cast()
	}
	if n := len(r.wanted); n > 0 && r.wanted[0].worker != r.wanted[n-1].worker {
		r.beginRound()
	} else {
		r.burst = n
	}
}

func (r *Runner) want(rule int32, worker, place int) {
	r.wanted = append(r.wanted, wanted{rule: rule, serial: r.nextSerial(), worker: uint8(worker), place: uint8(place)})
}

// cast chooses a plot, and the rules that each worker will call.
func (r *Runner) cast() {
	dice := &r.dice
	r.plot = plot{roles: dice.chance(roleShare), twins: dice.chance(twinShare), oneKey: dice.chance(keyShare)}
	if dice.chance(ringShare) {
		r.plot = plot{twins: true, ring: true}
	}
	// A case opens with small rounds, since a race that the detector reports cannot be shrunk.
	opening := r.steps-r.fillSteps < r.maxSteps/12
	workers, lengths := r.workers, &anyLengths
	if dice.below(2) == 0 {
		workers, lengths = min(workers, 2), &duelLengths
	}
	if r.brief {
		lengths = &briefLengths
	}
	n, even := 1, r.plot.ring || dice.chance(evenShare)
	for worker := range workers {
		if !opening && (worker == 0 || !even) {
			n = lengths[dice.below(len(lengths))]
		}
		var rule int32
		for i := range n {
			if r.plot.twins && i < len(r.wanted) && r.wanted[i].worker == 0 {
				rule = r.wanted[i].rule
			} else if i == 0 || !r.plot.roles {
				rule = r.choose(&r.groups[r.group])
			}
			r.want(rule, worker, i)
		}
	}
}

// castWakeUp sometimes casts a round with that plot, if the group has the rules for it.
func (r *Runner) castWakeUp() bool {
	if !r.mayBlock || r.workers < 2 || !r.dice.chance(wakeShare) {
		return false
	}
	waiter, waker := int32(-1), int32(-1)
	for range 8 {
		if rule := r.groups[r.group].byWeight(&r.dice); r.config.Rules[rule].Blocks && waiter < 0 {
			waiter = rule
		} else if rule != waiter {
			waker = rule
		}
	}
	if waiter < 0 || waker < 0 {
		return false
	}
	r.plot = plot{wakeUp: true, oneKey: r.dice.chance(keyShare)}
	waiters := 1 + r.dice.below(min(r.workers-1, maxCalls))
	for worker := range waiters {
		r.want(waiter, worker, 0)
	}
	for i := range waiters {
		r.want(waker, waiters, i)
	}
	return true
}

// borrow returns the first arguments of a call, where the plot takes them from calls already planned.
func (r *Runner) borrow(want wanted) Tape {
	if !r.plot.oneKey && !r.plot.ring {
		return nil
	}
	var first, latest Tape // of the calls that it may borrow from, their arguments
	for i := 0; i < len(r.planned) && (first == nil || r.plot.ring); i++ {
		if p := &r.planned[i]; p.to > p.from+1 && (r.plot.oneKey || p.place == want.place) {
			if latest = r.main.tape[p.from+1 : p.to]; first == nil {
				first = latest
			}
		}
	}
	if first == nil {
		return nil
	}
	key := first[:first.End(0)]
	if r.plot.oneKey {
		return key
	}
	last := 0 // of the arguments that have the key's type
	for i := 0; i < len(latest); i = latest.End(i) {
		if latest[i].Label == key[0].Label {
			last = i
		}
	}
	r.scratch = append(r.scratch[:0], latest[last:latest.End(last)]...)
	closes := !slices.ContainsFunc(r.wanted, func(w wanted) bool { return w.worker > want.worker })
	if closes && last > 0 {
		r.scratch = append(r.scratch, key...)
	}
	return r.scratch
}
