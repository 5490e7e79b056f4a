package instance

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/report"
)

// A narrator puts the scheduler's account of a failure into words.
type narrator struct{ *Finding }

func goroutineName(a engine.Actor) string {
	switch {
	case a.Started > 0:
		return fmt.Sprint("goroutine ", a.Started)
	case a.Worker >= 0:
		return fmt.Sprint("worker ", a.Worker)
	}
	return "main"
}

// call cites a call by its number in the trace.
func (n narrator) call(serial uint32) (text string, ok bool) {
	i, ok := n.positions[serial]
	if !ok {
		return "", false
	}
	return fmt.Sprintf("%d %s", i+1, n.Trace.Calls[i].Rule), true
}

func (n narrator) who(a engine.Actor) string {
	if call, ok := n.call(a.Serial); ok {
		return fmt.Sprintf("%s (%s)", goroutineName(a), call)
	}
	return goroutineName(a)
}

func (n narrator) story(s engine.Story) (story []report.Turn) {
	// One goroutine has no story, unless a timer overtook it.
	if slices.ContainsFunc(s.Turns, func(t engine.Turn) bool { return t.Worker >= 0 || t.Started > 0 || t.Early != nil }) {
		for _, t := range s.Turns {
			story = append(story, report.Turn{Goroutine: goroutineName(t.Actor), Column: t.Worker + t.Started*(engine.MaxWorkers+1), Lines: n.turn(t)})
		}
	}
	if s.Clock != nil {
		story = append(story, report.Turn{Lines: []report.Remark{{Text: clockNote(s)}}})
	}
	return story
}

func (n narrator) turn(t engine.Turn) (lines []report.Remark) {
	say := func(text, place string) { lines = append(lines, report.Remark{Text: text, Place: place}) }
	if t.Origin.Timer {
		say("started by a timer set", t.Origin.Place)
	} else if t.Origin.Place != "" {
		say("started", t.Origin.Place)
	}
	for i, serial := range t.Calls {
		if call, ok := n.call(serial); ok && i == 0 && t.Resumed {
			say(call+" goes on", "")
		} else if ok {
			say(call, "")
		}
	}
	if t.Ending {
		say("Teardown and cleanups", "")
	}
	for _, e := range t.Early {
		what := "a timer set"
		if e.Sleep {
			what = "a sleep begun"
		}
		say(fmt.Sprintf("is slow: %v pass, ending %s", roughly(e.Skip), what), e.Place)
	}
	switch t.Why {
	case "ended", "paused", "the round's end":
		if len(lines) == 0 || t.Started > 0 && t.Why == "ended" {
			say("runs to its end", "")
		}
	case "preempted", "yielded", "stopped":
		say(t.Why, t.Place)
	default:
		say("waits on "+t.Why, t.Place)
	}
	return lines
}

// roughly hides the nanoseconds that readings add to the clock.
func roughly(d time.Duration) time.Duration { return cmp.Or(d.Round(time.Microsecond), d) }

// clockNote warns that times from outside the case do not keep step with its own.
func clockNote(s engine.Story) string {
	start := "the present"
	if s.Dated {
		start = time.Unix(0, s.Clock.Start).UTC().Format(time.RFC3339Nano)
	}
	note := "the clock is the case's own: it started at " + start
	if s.Clock.Skipped == 0 {
		return note + " and does not keep real time"
	}
	return fmt.Sprintf("%s and skipped %v", note, roughly(s.Clock.Skipped))
}

// remarks says who awaits and who holds what, or who was at a map.
func (n narrator) remarks() (remarks []report.Remark) {
	for _, w := range n.Waits {
		remarks = append(remarks, report.Remark{Text: n.who(w.Actor) + " waits on " + w.On, Place: w.Place})
		if w.StartedAt != "" {
			remarks = append(remarks, report.Remark{Text: "it was started", Place: w.StartedAt, Aside: true})
		}
		for _, h := range w.Holders {
			text := n.who(h.Actor) + " holds that lock, taken"
			if !h.Write {
				text += " for reading"
			}
			remarks = append(remarks, report.Remark{Text: text, Place: h.Place, Aside: true})
		}
	}
	for _, a := range n.Accesses {
		verb := " reads the map"
		if a.Write {
			verb = " writes the map"
		}
		remarks = append(remarks, report.Remark{Text: n.who(a.Actor) + verb, Place: a.Place})
	}
	return remarks
}

// waitingCall returns the serial number of the first call that is stuck, or 0.
func waitingCall(waits []engine.Wait) (serial uint32) {
	for _, w := range waits {
		serial = cmp.Or(serial, w.Serial)
	}
	return serial
}
