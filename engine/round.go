package engine

import "slices"

// maxCalls is the most calls that a worker makes in one round.
const maxCalls = 5

// A planner holds a round while it is planned, at the join, with every worker parked.
type planner struct {
	wanted    []wanted
	planned   []planned // parallel to the round's calls
	firstCall int       // where the round begins in the log
	firstSpan int       // and on the tape
	scratch   Tape
	oneKey    bool // its calls take their first argument from the first that has one
	key       Tape
	caseMix   [2]*mix // put aside while the round has its own
}

// wanted is a call that is yet to be planned.
type wanted struct {
	rule   int32
	serial uint32
	worker uint8
	script Tape
}

// planned says where a call's choices are until the join puts them together.
type planned struct {
	from, to         int // its arguments, on the main tape
	drawer           *Worker
	drawFrom, drawTo int    // what it drew, on the drawer's
	rest             cursor // what it will draw, in a replay
}

// The calls of one worker in a round. Half of all rounds are duels: most races take only two
// workers, and two start soonest and need no more processors than a small machine has.
var (
	anyLengths   = [...]int{0, 1, 1, 1, 2, 2, 3, 3, 4, maxCalls}
	duelLengths  = [...]int{1, 1, 2, 2, 3, 4, maxCalls, maxCalls, maxCalls, maxCalls}
	briefLengths = [...]int{1, 1, 1, 1, 2, 2, 2, 2, 3, 3}
)

// Rounds in 16 in which:
const (
	roleShare = 3 // each worker keeps to one rule, as readers and writers do
	twinShare = 4 // every worker has the rules of the first
	keyShare  = 6 // all calls have the same first argument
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
	busy := 0
	// A case opens with small rounds, since a race that the detector reports cannot be shrunk.
	opening := r.steps-r.fillSteps < r.maxSteps/12
	workers, lengths := r.workers, &anyLengths
	if r.dice.below(2) == 0 {
		workers, lengths = min(workers, 2), &duelLengths
	}
	if r.brief {
		lengths = &briefLengths
	}
	roles := r.dice.chance(roleShare)
	twins := r.dice.chance(twinShare)
	for worker := range workers {
		n := lengths[r.dice.below(len(lengths))]
		if opening {
			n = 1
		}
		busy += min(n, 1)
		var rule int32
		for i := range n {
			if twins && worker > 0 && i < len(r.wanted) && r.wanted[i].worker == 0 {
				rule = r.wanted[i].rule
			} else if i == 0 || !roles {
				rule = r.choose(&r.groups[r.group])
			}
			r.wanted = append(r.wanted, wanted{rule: rule, serial: r.nextSerial(), worker: uint8(worker)})
		}
	}
	if busy > 1 {
		r.beginRound()
	} else {
		r.burst = len(r.wanted)
	}
}

func severalWorkers(calls Tape) bool {
	first := slices.IndexFunc(calls, func(c Choice) bool { return c.Kind == Call })
	return first >= 0 && slices.ContainsFunc(calls, func(c Choice) bool {
		return c.Kind == Call && c.Worker != calls[first].Worker
	})
}

func (r *Runner) replayRound(calls Tape) {
	r.wanted = r.wanted[:0]
	for i := 0; i < len(calls); i = calls.End(i) {
		c := &calls[i]
		if !r.isCall(c) {
			continue
		}
		if len(r.wanted) == 0 {
			r.group = r.config.Rules[c.Value].Group
		}
		if r.config.Rules[c.Value].Group != r.group || int(c.Worker) >= len(r.hands) {
			r.misfit = true
			continue
		}
		r.wanted = append(r.wanted, wanted{int32(c.Value), c.Label, c.Worker, calls[i+1 : calls.End(i)]})
	}
	slices.SortStableFunc(r.wanted, func(a, b wanted) int { return int(a.worker) - int(b.worker) })
	r.beginRound()
}

// contention is the mix of a round whose calls mostly share their keys, as calls that race do.
var contention = [2]*mix{crowded, crowded}

func (r *Runner) beginRound() {
	if r.caseMix = r.main.blend; r.dice.below(2) == 0 {
		r.main.blend = contention
	}
	r.oneKey, r.key = len(r.wanted) > 0 && r.wanted[0].script == nil && r.dice.chance(keyShare), r.key[:0]
	slices.Reverse(r.wanted) // planRound takes them from the end
	r.phase, r.planned = planning, r.planned[:0]
	r.firstCall, r.firstSpan = len(r.calls), len(r.main.tape)
	r.open(Round, 0, 0, 0, nil)
}

func (r *Runner) round() []Invocation { return r.calls[r.firstCall:] }

// planRound draws the arguments of the wanted calls, and drops calls until the rest are safe.
func (r *Runner) planRound() {
	w := r.main
	for len(r.wanted) > 0 {
		want := r.wanted[len(r.wanted)-1]
		r.wanted = r.wanted[:len(r.wanted)-1]
		if len(r.key) > 0 {
			want.script = r.key
		}
		if c := r.plan(1, want.rule, want.serial, want.script, want.worker); c != nil {
			if first := w.start + 1; r.oneKey && len(r.key) == 0 && first < len(w.tape) {
				r.key = append(r.key, w.tape[first:w.tape.End(first)]...)
			} else if len(r.key) > 0 {
				w.cursor = cursor{}
			}
			c.Status = Planned
			r.planned = append(r.planned, planned{from: w.start, to: len(w.tape), rest: w.cursor})
		}
	}
	w.serial, w.blend = 0, r.caseMix
	for len(r.planned) > 0 {
		drop, ok := r.machine.Admit(r.round())
		if ok {
			r.release()
			return
		}
		r.tallies[r.round()[drop].Rule].Rejected++
		r.calls = slices.Delete(r.calls, r.firstCall+drop, r.firstCall+drop+1)
		r.planned = slices.Delete(r.planned, drop, drop+1)
		r.misfit = r.misfit || r.Script != nil
	}
	w.tape = w.tape[:r.firstSpan]
	r.endStep()
}

func (r *Runner) planUnwound(rejected bool) {
	if rejected && len(r.round()) > len(r.planned) {
		r.unplan()
		return
	}
	r.Fail(&Failure{Cause: Void, Message: "the model rejected a call"})
	r.phase = finishing
}

// runRound runs the main goroutine's share of a round, waits for the others, and has it judged.
func (r *Runner) runRound() {
	if r.phase == racing && r.inside != nil {
		r.raceInside()
	} else if r.phase == racing {
		r.main.racing = true
		r.work(r.hands[0])
		r.main.racing = false
		r.phase = joining
	}
	r.await()
	r.phase = judging
	r.spliceDraws()
	round := r.round()
	for i := range round {
		if c := &round[i]; c.Status > Running {
			r.settle(c, c.Status)
		}
	}
	r.observe(round)
	r.noticeRaces()
	r.machine.Join(round)
	r.endStep()
}

// spliceDraws rewrites the round on the main tape, with what each call drew after its arguments.
func (r *Runner) spliceDraws() {
	w := r.main
	r.scratch = r.scratch[:0]
	for i := range r.planned {
		p := &r.planned[i]
		r.scratch = append(r.scratch, w.tape[p.from:p.to]...)
		if d := p.drawer; d != nil {
			if r.round()[i].Status == Running {
				p.drawTo = len(d.tape)
			}
			r.scratch = append(r.scratch, d.tape[p.drawFrom:p.drawTo]...)
			r.misfit = r.misfit || d.misfit
		}
	}
	w.tape = append(w.tape[:r.firstSpan+1], r.scratch...)
}
