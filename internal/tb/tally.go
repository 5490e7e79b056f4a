package tb

import "math"

// A Tally is what user code has said about the progress of one case.
type Tally struct {
	Events map[string]int
	Scored bool
	Score  float64
	Peak   uint32 // the serial number of the call that scored it, or the last before
}

// maxEvents bounds the labels of one case.
const maxEvents = 1000

// Event counts something that happened, for the statistics of -hegel.v.
func (t *T) Event(label string) {
	if !t.scope.host.Counting {
		return
	}
	t.desk.mu.Lock()
	defer t.desk.mu.Unlock()
	tally := &t.desk.tally
	if tally.Events == nil {
		tally.Events = map[string]int{}
	}
	if _, known := tally.Events[label]; known || len(tally.Events) < maxEvents {
		tally.Events[label]++
	}
}

// Target steers the search towards cases with a higher score. A case scores the highest that it reports.
func (t *T) Target(score float64) {
	if math.IsNaN(score) {
		return
	}
	t.desk.mu.Lock()
	defer t.desk.mu.Unlock()
	t.desk.tally.raise(score, t.worker.LatestSerial())
}

func (t *Tally) raise(score float64, serial uint32) {
	if !t.Scored || score > t.Score {
		t.Scored, t.Score, t.Peak = true, score, serial
	}
}

// MoveTally adds what has been said at the desk to total, and forgets it.
func (d *Desk) MoveTally(total *Tally) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.tally.Scored {
		total.raise(d.tally.Score, d.tally.Peak)
	}
	for label, n := range d.tally.Events {
		if total.Events == nil {
			total.Events = map[string]int{}
		}
		total.Events[label] += n
	}
	d.tally = Tally{}
}
