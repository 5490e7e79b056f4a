package search

import (
	"slices"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/tb"
)

// A climb makes most cases variations on the one with the best score, once T.Target is in use.
//
// A case builds only on those a fixed distance before it, so that a seed means the same cases
// whether they run one at a time or side by side.
type climb struct {
	settled int             // every case up to this one has ended
	early   map[int]outcome // later cases that have ended too
	bests   []outcome       // each at least as good as the one before
	firstAt int             // the first case that scored
}

const (
	// farLag is that distance, and so the most cases that run at once on a machine that takes a T.
	farLag = 64
	// nearLag replaces it once scores are known to matter.
	nearLag = 8
)

type outcome struct {
	number int
	score  float64
	steps  int
	tape   engine.Tape // up to the step that scored; nil if it cannot be a best
	lower  engine.Tape // of the last best with a lower score
}

func (c *climb) climbing(number int) bool { return c.firstAt > 0 && c.firstAt <= number-farLag }

// ready reports whether the cases on which this one depends have ended.
func (c *climb) ready(number int) bool {
	return c.settled >= number-farLag && (!c.climbing(number) || c.settled >= number-nearLag)
}

// An equal score counts as better, so that the climb can cross a plateau, unless it took more steps
// and so leaves fewer to go higher with.
func (c *climb) improvedBy(o outcome) bool {
	if len(c.bests) == 0 {
		return true
	}
	best := &c.bests[len(c.bests)-1]
	return o.score > best.score || o.score == best.score && o.steps <= best.steps
}

func (c *climb) settle(number int, tally tb.Tally, tape engine.Tape) {
	o := outcome{number: number, score: tally.Score}
	if tally.Scored {
		if tape, o.steps = tape.UpTo(tally.Peak); c.improvedBy(o) {
			o.tape = slices.Clone(tape)
		}
	}
	if number != c.settled+1 {
		if c.early == nil {
			c.early = map[int]outcome{}
		}
		c.early[number] = o
		return
	}
	for more := true; more; o, more = c.early[c.settled+1] {
		c.settled++
		delete(c.early, c.settled)
		if o.tape != nil && c.improvedBy(o) {
			c.raise(o)
		}
	}
	for len(c.bests) > 1 && c.bests[1].number <= c.settled-nearLag {
		c.bests = slices.Delete(c.bests, 0, 1)
	}
}

func (c *climb) raise(o outcome) {
	if len(c.bests) == 0 {
		c.firstAt = o.number
	} else if best := c.bests[len(c.bests)-1]; best.score < o.score {
		o.lower = best.tape
	} else {
		o.lower = best.lower
	}
	c.bests = append(c.bests, o)
}

// guide returns the guide of a case, or nil for one in four, which keep exploring.
func (c *climb) guide(number int, seed uint64, config *engine.Config) engine.Tape {
	if !c.climbing(number) || seed>>62 == 0 {
		return nil
	}
	for _, best := range slices.Backward(c.bests) {
		if best.number <= number-nearLag {
			return engine.Mutate(best.tape, best.lower, len(config.Rules), config.Steps, seed)
		}
	}
	return nil
}
