package linear

// An Outcome is what a planned op would do in some state.
type Outcome int

const (
	Runs      Outcome = iota // it takes effect
	Waits                    // it blocks until the state changes
	Forbidden                // its precondition is false
)

// A Planner says what planned ops would do.
type Planner[S any] interface {
	// Try returns the outcome of op in state and, if it Runs, the state after
	// it. It never changes state.
	Try(state S, op int) (next S, outcome Outcome)
	// Key is as in [Spec].
	Key(buf []byte, state S) (key []byte, ok bool)
}

// Offender explores every interleaving of a plan from each of starts. Op i
// belongs to workers[i], and each worker runs its ops in order. The plan is
// safe if no interleaving meets a forbidden op or leaves one waiting for ever;
// op is then -1. Otherwise op is the one whose removal is the likeliest cure:
// the forbidden one, a waiting one or, if limit calls of Try did not settle the
// matter, the last of the longest worker. A limit of zero sets no bound.
func Offender[S any](workers []int, starts []S, p Planner[S], limit int) (op int, safe bool) {
	ops := make([]Op, len(workers)) // all at one instant, so only program order binds them
	for i, w := range workers {
		ops[i].Worker = w
	}
	r := rehearsal[S]{history: newHistory(ops), planner: p, limit: limit, memo: memo[S]{keyer: p}}
	r.cut = make(cut, len(r.lanes))
	r.merge = len(r.lanes) > 1 || len(starts) > 1
	for _, state := range starts {
		if op := r.offender(state, len(ops)); op != nobody {
			return op, false
		}
	}
	return nobody, true
}

const nobody = -1

type rehearsal[S any] struct {
	history
	planner      Planner[S]
	memo         memo[S]
	merge        bool // two paths can meet
	tries, limit int
	cut          cut
}

// offender explores the ops that are left, depth first because calls are
// mostly left waiting near the end.
func (r *rehearsal[S]) offender(state S, left int) int {
	if left == 0 || r.merge && r.memo.repeats(r.cut, state) {
		return nobody
	}
	waiting, moved := nobody, false
	var room [4]int
	for _, op := range r.next(room[:0], r.cut) {
		if r.tries++; exceeds(r.tries, r.limit) {
			return r.lastOfLongest()
		}
		switch after, outcome := r.planner.Try(state, op); outcome {
		case Forbidden:
			return op
		case Waits:
			waiting = op
		case Runs:
			moved = true
			r.cut[r.lane[op]]++
			found := r.offender(after, left-1)
			r.cut[r.lane[op]]--
			if found != nobody {
				return found
			}
		}
	}
	if moved {
		return nobody
	}
	return waiting
}

func (h *history) lastOfLongest() int {
	var longest []int
	for _, lane := range h.lanes {
		if len(lane) >= len(longest) {
			longest = lane
		}
	}
	return longest[len(longest)-1]
}
