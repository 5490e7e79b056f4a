package search

import (
	"math"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/report"
)

// evidenceReplays is how many replays a report quotes, time allowing.
const evidenceReplays = 200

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
	case found == nil || !found.IsVerdict():
		r.Finding, r.Standing = r.Original, Unconfirmed
		if hasRounds(r.Tape) {
			r.shrinkFlaky()
		}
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
	// One failure alone may be luck, and a shrinker that follows luck ends at a case that never recurs.
	r.shrink(true, r.tolerant(r.Evidence.rate(), 2))
	t := r.replay()
	t.enough = func(e Evidence, elapsed time.Duration) bool {
		return e.Failed > 0 && e.Replays >= evidenceReplays || e.Replays >= 10 && elapsed > 2*time.Second
	}
	found, e := r.try(t)
	switch r.Evidence, r.Standing = e, Flaky; {
	case found == nil && (r.Finding == before.Finding || before.Standing == Flaky):
		r.Verdict = before
	case found == nil:
		r.Evidence.Failed, r.Evidence.Replays = 0, before.Evidence.Replays
		r.Finding, r.Standing, r.Unfinished = before.Finding, Unconfirmed, false
	case e.Failed == e.Replays && !hasRounds(r.Tape):
		// What was nondeterministic has been cut away, so every pass of the shrinker is cheap.
		r.Standing = Certain
		if sure := r.Verdict; !r.shrinkCertain(confirmations) {
			r.Verdict = sure
		}
	}
}

// tolerant returns a judge that accepts a candidate once it has failed so many times, and rejects
// it when it surely would have, if it failed about as often as those accepted before.
func (r *refinement) tolerant(rate float64, failures int) func(trial) *instance.Finding {
	rate = max(rate, 1e-3)
	return func(t trial) *instance.Finding {
		r.mu.Lock()
		replays := int(min(max(6/rate, 20), 3000))
		r.mu.Unlock()
		var atLeast time.Duration
		if hasRounds(t.Script) {
			atLeast = 4 * time.Millisecond // a shorter case has fewer chances to race, but costs less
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
		rate = math.Sqrt(rate * e.rate()) // a few failures give a rough figure
		return found
	}
}

// refineRace looks for the harm that a data race does. The detector reports a race only once, so
// only a failure that shows without it can be shrunk.
func (r *refinement) refineRace() {
	r.Standing = Unreplayed
	raced := r.Verdict
	t := trial{Case: engine.Case{Script: r.Tape, Patience: time.Second + 10*r.slowest}, visible: true}
	found, e := r.measure(t, 2, 200*time.Millisecond)
	if e.Failed < 2 || !found.IsVerdict() || isHang(found) {
		return
	}
	r.Finding, r.Standing, r.Evidence = found, Flaky, e
	if r.shrinkFlaky(); len(r.Steps) >= len(raced.Steps) {
		r.Verdict = raced
		return
	}
	r.Trace.Footer = append(r.Trace.Footer, report.Field{
		Name: "race", Value: "the race detector reported a data race during this case, before it was shrunk; that report is above",
	})
}
