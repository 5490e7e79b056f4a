package search

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/sched"
)

// Goroutines that scheduled cases leave behind keep their memory for good. A search that is bounded
// only by time stops at the first of these counts, and all work stops at the second.
const (
	manyLeftBehind = 20_000
	maxLeftBehind  = 200_000
)

// How many new schedules are tried on a case whose own does not bring its failure back, and on a
// smaller case.
const maxFreshSchedules, freshPerCandidate = 5000, 300

// maxCatchUp bounds the wait for the real clock. That is about as long as one case takes under stress.
const maxCatchUp = 5 * time.Minute

// scheduling reports whether cases run under the scheduler.
func (s *Search) scheduling() bool { return s.Scheduled && s.Fallback == "" }

// fallBack runs all further cases as stress. It needs the lock.
func (s *Search) fallBack(reason string) {
	if s.Fallback != "" {
		return
	}
	// Stress runs on the real clock, for which times that cases have kept may be yet to come.
	limit := sched.ShortLead
	if strings.HasSuffix(reason, engine.KeepsTimes) {
		limit = maxCatchUp
	}
	if !s.SearchBy.IsZero() {
		limit = min(limit, time.Until(s.SearchBy))
	}
	sched.CatchUp(limit)
	if s.Fallback = reason; s.Budget > 0 && s.MinCases > 1 {
		s.Budget += time.Since(s.start) // the default budget is too short to share
	}
}

// pointlessCalls is how many calls may pass no scheduling point before stress is the better bet.
const pointlessCalls = 200

// heed takes in the account of an invented case, and reports whether that was under control.
func (s *Search) heed(a *engine.Account) bool {
	s.leftBehind += a.Leaked
	s.calls, s.points = s.calls+a.Calls, s.points+a.Points
	if a.Escape != "" {
		s.fallBack(a.Escape)
	} else if s.points == 0 && s.calls >= pointlessCalls {
		s.fallBack("the rules run no instrumented code that shares memory")
	}
	return a.Escape == ""
}

// account adds the scheduler's account of the latest replay to the evidence.
func (s *Search) account(e *Evidence, a *engine.Account) {
	e.escape = cmp.Or(e.escape, a.Escape)
	e.diverged = e.diverged || e.Replays > 1 && e.trace != a.Trace
	if e.trace, e.followed = a.Trace, nil; a.Schedule != nil {
		e.followed = *a.Schedule
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leftBehind += a.Leaked
}

// scheduledReplay is the trial of a failure with its own schedule.
func scheduledReplay(f *instance.Finding) trial {
	return trial{Case: engine.Case{Script: f.Tape, Scheduled: true, Schedule: f.Schedule}, like: f, enough: times(1)}
}

// refineScheduled shrinks a failure that the scheduler found, and makes sure that it replays.
func (r *refinement) refineScheduled() {
	r.undate()
	// A replay checks every invariant after every step, so it may fail earlier and in another way.
	t := scheduledReplay(r.Finding)
	t.like, t.visible = nil, true
	found, _ := r.try(t)
	if found == nil { // as when the process's first case initialised something
		t.Schedule, t.enough = nil, untilFailure(maxFreshSchedules, time.Second)
		found, _ = r.try(t)
	}
	if found != nil && found.IsVerdict() {
		r.Finding = found
		if r.shrinkScheduled(); r.replays() {
			return
		}
		if _, e := r.measure(r.replay(), 1, 100*time.Millisecond); e.Failed == 0 {
			r.Finding = found
		}
	}
	r.refineFlaky()
}

// undate has the failure start its clock at the present, unless it replays only at its own time.
func (r *refinement) undate() {
	if r.Schedule.Start() == 0 {
		return
	}
	t := scheduledReplay(r.Finding)
	t.like, t.visible, t.Schedule, t.enough = nil, true, r.Schedule.Undated(), untilMiss(confirmations)
	if found, e := r.try(t); e.Failed == e.Replays && !e.diverged && found.IsVerdict() {
		r.Finding = found
	}
}

// reschedule runs a trial with up to n new schedules, and dates what it finds as the failure in hand is.
func (r *refinement) reschedule(t trial, n int) *instance.Finding {
	t.Schedule, t.enough = nil, untilFailure(n, 200*time.Millisecond)
	found, _ := r.try(t)
	if found != nil && found.Schedule.Start() != 0 && r.Schedule.Start() == 0 {
		t.Schedule, t.enough = found.Schedule.Undated(), times(1)
		found, _ = r.try(t)
	}
	return found
}

// replays reports whether the failure comes back every time, and by the same path.
func (r *refinement) replays() bool {
	t := scheduledReplay(r.Finding)
	t.enough = untilMiss(confirmations)
	_, e := r.try(t)
	return e.Failed == e.Replays && !e.diverged
}

func untilFailure(n int, limit time.Duration) func(Evidence, time.Duration) bool {
	return func(e Evidence, elapsed time.Duration) bool { return e.Failed > 0 || e.Replays >= n || elapsed > limit }
}

// shrinkScheduled first keeps to the failure's own schedule, which is cheap, and then looks for new
// schedules of smaller cases.
func (r *refinement) shrinkScheduled() {
	for progress := true; progress && !r.Unfinished; {
		r.thinSchedule()
		r.shrinkCalls(0)
		before := sizeOf(r.Tape)
		r.shrinkCalls(freshPerCandidate)
		progress = sizeOf(r.Tape) != before
	}
	r.shrinkSchedule()
}

// shrinkSchedule leaves the calls as they are, and looks for the fewest preemptions.
func (r *refinement) shrinkSchedule() {
	r.undate()
	if r.thinSchedule(); r.Schedule.Preemptions() > 1 {
		r.trySinglePreemptions()
	}
	r.tryOtherSchedules()
}

// shrinkCalls tries so many fresh schedules on each smaller candidate that the latest one misses.
func (r *refinement) shrinkCalls(fresh int) {
	latest := r.Finding
	judge := func(t trial) *instance.Finding {
		t.Schedule, t.enough = latest.Schedule, times(1)
		found, _ := r.try(t)
		size, was := sizeOf(t.Script), sizeOf(latest.Tape)
		needsSchedule := hasRounds(t.Script) || !hasRounds(latest.Tape) && len(*latest.Schedule) > 0 || goesBeyondWorkers(*latest.Schedule)
		if found == nil && fresh > 0 && needsSchedule && slices.Compare(size[:], was[:]) < 0 {
			found = r.reschedule(t, fresh)
		}
		if found != nil && countCalls(found.Tape) <= was[0] {
			latest = found
		}
		return found
	}
	if fresh > 0 {
		r.isolate(judge)
	}
	r.shrink(fresh > 0, judge)
}

// sizeOf counts the calls of a tape, and those in rounds.
func sizeOf(tape engine.Tape) (size [2]int) {
	for _, c := range tape {
		if c.Kind == engine.Call {
			size[0]++
			size[1] += min(int(c.Depth), 1)
		}
	}
	return size
}

// adopts reports whether the failure comes back with a schedule, and then takes that.
func (r *refinement) adopts(schedule engine.Schedule) (ok bool, followed engine.Schedule) {
	if schedule.Start() != r.Schedule.Start() {
		return false, nil // one replay at another time may fail by luck
	}
	t := scheduledReplay(r.Finding)
	t.Schedule = &schedule
	found, e := r.try(t)
	if found != nil && len(found.Tape) <= len(r.Tape) {
		r.Finding, ok = found, true
	}
	return ok, e.followed
}

// thinSchedule deletes the decisions that the failure can do without, in ever shorter runs.
func (r *refinement) thinSchedule() {
	for size := len(*r.Schedule); size > 0; size = min(size-1, max(size/2, 2)) {
		for at := 0; at < len(*r.Schedule) && !r.outOfTime(); {
			s := *r.Schedule
			if ok, _ := r.adopts(slices.Concat(s[:at], s[min(at+size, len(s)):])); !ok {
				at += max(size/2, 1)
			}
		}
	}
}
