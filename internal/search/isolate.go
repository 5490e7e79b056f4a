package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
)

// maxSuspects is how many pairs of calls are tried alone.
const maxSuspects = 12

// A timedCall is a call of a failing case, and when it ran.
type timedCall struct {
	span       engine.Tape
	round      int
	start, end int64
}

// isolate looks for two calls that overlapped in the failure, and that cause it when all the others
// run one by one. Starting together, they meet far more often than they did amid their round.
func (r *refinement) isolate(judge func(trial) *instance.Finding) {
	calls, suspects := timedCalls(r.Finding), 0
	t := r.candidate()
	for j, later := range slices.Backward(calls) {
		for i := j - 1; i >= 0 && calls[i].round == later.round; i-- {
			if calls[i].end < later.start || calls[i].span[0].Worker == later.span[0].Worker {
				continue
			}
			if suspects++; suspects > maxSuspects || r.outOfTime() {
				return
			}
			t.Script = withOneRace(r.Tape[:r.Tape.End(0)], calls, i, j)
			if found := judge(t); found != nil {
				r.Finding = found
				return
			}
		}
	}
}

// timedCalls matches a trace with its tape. The calls are in the order in which they began.
func timedCalls(f *instance.Finding) (calls []timedCall) {
	type lane struct{ round, worker int }
	spans := map[lane][]engine.Tape{}
	round := -1
	for i, c := range f.Tape {
		if c.Depth == 0 && c.Kind != engine.Setup {
			round++
		}
		if c.Kind == engine.Call {
			l := lane{round, int(c.Worker)}
			spans[l] = append(spans[l], f.Tape[i:f.Tape.End(i)])
		}
	}
	for _, c := range f.Trace.Calls {
		if l := (lane{c.Round, c.Worker}); len(spans[l]) > 0 {
			calls = append(calls, timedCall{spans[l][0], c.Round, c.Start, cmp.Or(c.End, math.MaxInt64)})
			spans[l] = spans[l][1:]
		}
	}
	return calls
}

// withOneRace returns a tape on which calls i and j make a round, at j's place, and the rest run alone.
func withOneRace(setup engine.Tape, calls []timedCall, i, j int) engine.Tape {
	tape := slices.Clone(setup)
	add := func(span engine.Tape, depth uint16, worker uint8) {
		for _, c := range span {
			c.Depth += depth - span[0].Depth
			tape = append(tape, c)
		}
		tape[len(tape)-len(span)].Worker = worker
	}
	for k, c := range calls {
		switch k {
		case i:
		case j:
			tape = append(tape, engine.Choice{Kind: engine.Round})
			add(calls[i].span, 1, 0)
			add(c.span, 1, 1)
		default:
			add(c.span, 0, 0)
		}
	}
	return tape
}

// mirror tries each of two racing calls against a copy of itself, which often takes less setting
// up, and reports whether that fails too.
func (r *refinement) mirror(judge func(trial) *instance.Finding) bool {
	tape, t := r.Tape, r.candidate()
	round := slices.IndexFunc(tape, func(c engine.Choice) bool { return c.Kind == engine.Round })
	if round < 0 || countCalls(tape[round:tape.End(round)]) != 2 {
		return false
	}
	second, end := tape.End(round+1), tape.End(round)
	if tape[round+1].Value == tape[second].Value {
		return false
	}
	for _, call := range []engine.Tape{tape[round+1 : second], tape[second:end]} {
		t.Script = slices.Concat(tape[:round+1], call, call, tape[end:])
		for k, old := range []engine.Choice{tape[round+1], tape[second]} {
			c := &t.Script[round+1+k*len(call)]
			c.Label, c.Worker = old.Label, old.Worker
		}
		if found := judge(t); found != nil {
			r.Finding = found
			return true
		}
	}
	return false
}
