package bugs

import (
	"errors"
	"time"
)

var errWrong = errors.New("the system disagrees with its specification")

// Probe lets a subject count for itself, so that no tool reports on its own work.
// One probe watches one run of one tool, over all of its cases.
type Probe struct {
	// Bug switches the planted bug on.
	Bug bool

	limit int
	start time.Time

	// The search ends at the first failure or at the limit.
	failed, exhausted bool
	searchCalls       int
	searchTime        time.Duration

	laterExecutions int // begun after the first failure
	executionCalls  int // in the latest execution
}

func newProbe(bug bool, limit int) *Probe {
	return &Probe{Bug: bug, limit: limit, start: time.Now()}
}

// Call counts one rule call.
func (p *Probe) Call() {
	p.executionCalls++
	switch {
	case p.searchOver():
	case p.searchCalls == p.limit:
		p.exhausted, p.searchTime = true, time.Since(p.start)
	default:
		p.searchCalls++
	}
}

// Expect returns an error unless ok, and notes when the first one happened.
// Past the limit of calls nothing fails, so that the tool just runs out.
func (p *Probe) Expect(ok bool) error {
	if ok || p.exhausted {
		return nil
	}
	if !p.failed {
		p.failed, p.searchTime = true, time.Since(p.start)
	}
	return errWrong
}

func (p *Probe) searchOver() bool { return p.failed || p.exhausted }

func (p *Probe) beginExecution() {
	p.executionCalls = 0
	if p.failed {
		p.laterExecutions++
	}
}
