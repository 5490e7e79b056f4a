package search

import (
	"math"
	"time"

	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/report"
)

const (
	evidenceReplays = 200    // that a report quotes, time allowing
	raceRate        = 0.01   // about how often two calls that start together meet in a narrow window
	leastRate       = 0.0003 // that is worth waiting for
)

// measure replays a case until it has failed so many times, or the time is up.
// Without rounds, timing matters little, and a thousand replays are enough.
func (r *refinement) measure(t trial, failures int, limit time.Duration) (*instance.Finding, Evidence) {
	t.enough = func(e Evidence, elapsed time.Duration) bool {
		return e.Failed >= failures || e.Replays >= 10 && elapsed > limit || e.Replays >= 1000 && !r.subject.Config.Concurrent
	}
	return r.try(t)
}

// refineFlaky works on a failure that some replay has missed.
func (r *refinement) refineFlaky() {
	r.rate = raceRate / 2
	r.isolate(r.recursTwice)
	t := r.replay()
	if r.Finding == r.Original {
		t.like, t.visible = nil, true
	}
	limit := 2 * time.Second
	if hasRounds(r.Tape) {
		limit = 300 * time.Millisecond // a part of it may race more often than the whole
	}
	found, e := r.measure(t, 3, limit)
	switch r.Evidence = e; {
	case found == nil && hasRounds(r.Tape):
		r.Standing = Unconfirmed
		r.shrinkFlaky()
	case found == nil || !found.IsVerdict():
		r.Finding, r.Standing = r.Original, Unconfirmed
	case isHang(found):
		r.Finding, r.Standing = found, Flaky
		r.refineHang()
	default:
		r.Finding, r.Standing = found, Flaky
		r.shrinkFlaky()
	}
}

// shrinkFlaky shrinks with many replays of each candidate, and keeps the result if it recurs.
func (r *refinement) shrinkFlaky() {
	before := r.Verdict
	if r.until = time.Now().Add(maxFlakyShrinkTime); r.Standing == Unconfirmed {
		r.until = time.Now().Add(maxFlakyShrinkTime / 3)
	}
	r.rate = r.Evidence.rate()
	r.descend()
	t := r.replay()
	t.enough = func(e Evidence, elapsed time.Duration) bool {
		return e.Failed > 0 && e.Replays >= evidenceReplays || e.Replays >= 10 && elapsed > 2*time.Second
	}
	_, e := r.try(t)
	if earlier := r.recurred[r.Finding]; e.Failed == 0 { // its threads may no longer meet
		e.Failed, e.Replays = earlier.Failed, e.Replays+earlier.Replays
	}
	switch r.Evidence, r.Standing = e, Flaky; {
	case e.Failed == 0:
		if r.Verdict = before; r.Standing == Unconfirmed {
			r.Finding = r.Original
		}
	case e.Failed == e.Replays && !hasRounds(r.Tape) && r.Schedule == nil:
		// What was nondeterministic has been cut away, so every pass of the shrinker is cheap.
		r.Standing = Certain
		if sure := r.Verdict; !r.shrinkCertain(confirmations) {
			r.Verdict = sure
		}
	}
}

// descend shrinks, and starts again if misses or the choice of racing calls may have stopped it.
func (r *refinement) descend() {
	for range 3 {
		r.shrink(true, r.recursTwice)
		if len(r.Steps) <= 3 || r.Unfinished {
			return
		}
		// How often calls meet changes with where their threads run.
		assumed := r.rate
		_, e := r.measure(r.replay(), 4, 500*time.Millisecond)
		if r.rate = e.rate(); r.rate > assumed/2 {
			break
		}
	}
	if best := r.Finding; r.mirror(r.recursTwice) {
		if r.shrink(true, r.recursTwice); len(r.Steps) >= len(best.Steps) {
			r.Finding = best
		}
	}
}

// One failure alone may be luck, and a shrinker that follows luck ends at a case that never recurs.
func (r *refinement) recursTwice(t trial) *instance.Finding { return r.recurs(t, 2) }

// recurs accepts a candidate once it has failed so many times, and rejects it when it surely would
// have, if it failed about as often as those accepted before.
func (r *refinement) recurs(t trial, failures int) *instance.Finding {
	r.mu.Lock()
	replays := int(max(5/max(r.rate, leastRate), 20))
	r.mu.Unlock()
	var atLeast time.Duration
	if hasRounds(t.Script) {
		atLeast = 4 * time.Millisecond // a shorter case has fewer chances to race, but costs less
	} else {
		replays = min(replays, 1000)
	}
	t.enough = func(e Evidence, elapsed time.Duration) bool {
		tries := e.Failed + 1
		return e.Failed >= failures || past(r.until) ||
			e.fair >= tries*replays && e.fairTime >= time.Duration(tries)*atLeast ||
			e.Replays >= tries*20 && elapsed >= time.Duration(tries)*250*time.Millisecond
	}
	found, e := r.try(t)
	if e.Failed < failures {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recurred[found] = e
	r.rate = math.Sqrt(max(r.rate, leastRate) * e.rate()) // a few failures give a rough figure
	return found
}

// refineRace looks for the harm that a data race does. The detector reports a race only once, so
// only a failure that shows without it can be shrunk.
func (r *refinement) refineRace() {
	r.Standing = Unreplayed
	raced := r.Verdict
	t := r.candidate()
	t.like, t.visible = nil, true
	found, e := r.measure(t, 2, 200*time.Millisecond)
	if e.Failed < 2 || !found.IsVerdict() || isHang(found) {
		return
	}
	if r.Finding = found; t.Scheduled {
		r.Standing = Certain
		r.refineScheduled()
	} else {
		r.Standing, r.Evidence = Flaky, e
		r.shrinkFlaky()
	}
	if len(r.Steps) >= len(raced.Steps) && !t.Scheduled {
		r.Verdict = raced
		return
	}
	r.Trace.Footer = append(r.Trace.Footer, report.Field{
		Name: "race", Value: "the race detector reported a data race during this case, before it was shrunk; that report is above",
	})
}
