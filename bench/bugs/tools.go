package bugs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/bugs/standalone"
	"pgregory.net/rapid"
)

// CallLimit is the number of rule calls after which a bug counts as missed.
const CallLimit = 100_000

// Tool is a property tester.
type Tool struct {
	Name string
	// check runs some cases, and returns the length of the trace reported, if any.
	check func(s Subject, p *Probe, seed uint64, cases int) (steps int, failed bool, err error)
}

// Tools are the testers compared. rapid is set up through global flags, so
// runs must not overlap.
var Tools = []Tool{{"hegel", checkHegel}, {"rapid", checkRapid}}

// Outcome is what one run of a tool on a subject came to.
type Outcome struct {
	Failed     bool
	Calls      int           // to the first failure, or the limit
	Time       time.Duration // taken by those calls, start-up included
	Steps      int           // in the reported trace
	Executions int           // after the first failure
}

// Run searches until the first failure, which it lets the tool shrink, or
// until limit rule calls have passed. An error means that the subject is broken.
func (tool Tool) Run(s Subject, bug bool, seed uint64, limit int) (Outcome, error) {
	// rapid derives each case's seed by addition, so near seeds would share cases.
	seeds := rand.New(rand.NewPCG(seed, 0))
	// Nearly always enough to reach the limit without starting the tool again.
	cases := limit/20 + 1
	p := newProbe(bug, limit)
	for {
		before := p.searchCalls
		steps, failed, err := tool.check(s, p, seeds.Uint64()|1, cases)
		switch {
		case err != nil:
			return Outcome{}, fmt.Errorf("%s on %s: %w", tool.Name, s.Name, err)
		case failed != p.failed:
			return Outcome{}, fmt.Errorf("%s on %s: the tool and the probe disagree on whether it failed", tool.Name, s.Name)
		case p.searchOver():
			return Outcome{failed, p.searchCalls, p.searchTime, steps, p.laterExecutions}, nil
		case p.searchCalls == before:
			return Outcome{}, fmt.Errorf("%s on %s: no rule calls Probe.Call", tool.Name, s.Name)
		}
	}
}

func checkHegel(s Subject, p *Probe, seed uint64, cases int) (int, bool, error) {
	opts := append([]hegel.Option{hegel.Seed(seed), hegel.Cases(cases)}, s.domains...)
	err := hegel.Check(s.constructor(p), opts...)
	if failure, ok := errors.AsType[*hegel.Failure](err); ok && p.failed {
		return len(failure.Steps), true, nil
	}
	return 0, false, err
}

func checkRapid(s Subject, p *Probe, seed uint64, cases int) (int, bool, error) {
	err := standalone.Rapid(seed, cases, func(t *rapid.T) {
		if !p.exhausted {
			s.build(p).Rapid(t)
		}
	})
	if err != nil && p.failed {
		// rapid's last execution is the one that it prints.
		return p.executionCalls, true, nil
	}
	return 0, false, err
}
