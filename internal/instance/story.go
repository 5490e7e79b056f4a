package instance

import (
	"cmp"
	"fmt"
	"slices"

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

func (n narrator) story(turns []engine.Turn) (story []report.Turn) {
	if !slices.ContainsFunc(turns, func(t engine.Turn) bool { return t.Worker >= 0 || t.Started > 0 }) {
		return nil // one goroutine has no story
	}
	for _, t := range turns {
		turn := report.Turn{Goroutine: goroutineName(t.Actor), Column: t.Worker + t.Started*(engine.MaxWorkers+1), Place: t.Place}
		for i, serial := range t.Calls {
			if call, ok := n.call(serial); ok && i == 0 && t.Resumed {
				turn.Lines = append(turn.Lines, call+" goes on")
			} else if ok {
				turn.Lines = append(turn.Lines, call)
			}
		}
		if t.Ending {
			turn.Lines = append(turn.Lines, "Teardown and cleanups")
		}
		switch t.Why {
		case "ended", "paused", "the round's end":
			if turn.Place = ""; len(turn.Lines) == 0 {
				turn.Lines = []string{"runs to its end"}
			}
		case "preempted", "yielded", "stopped":
			turn.Lines = append(turn.Lines, t.Why)
		default:
			turn.Lines = append(turn.Lines, "waits on "+t.Why)
		}
		story = append(story, turn)
	}
	return story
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
