package hegel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hegel/hegel/internal/discover"
	"github.com/hegel/hegel/internal/instance"
)

// A Failure is a case that failed, shrunk as far as hegel could.
type Failure struct {
	// Steps are its rule calls, in the order in which they began.
	Steps []Step

	report string
	next   error
}

// Error returns the report, followed by those of any later failures.
func (f *Failure) Error() string {
	if f.next != nil {
		return f.report + "\n\n" + f.next.Error()
	}
	return f.report
}

// Unwrap returns the next failure that [KeepGoing] found, or nil.
func (f *Failure) Unwrap() error { return f.next }

// A Step is one call of a rule in a [Failure]:
//
//	Rule          string // the bare name
//	Args, Results []any
//	Round, Worker int    // both from 0; in a sequential run each call is a round
//	Rejected      bool   // it began and was then rejected, but what it had done matters
type Step = instance.Step

// A UsageError says what is wrong with a machine or its options, and how to mend it.
// It is never a verdict on the system under test.
type UsageError struct {
	subject  string
	problems problems
}

// Error lists every problem that was found.
func (e *UsageError) Error() string {
	if len(e.problems) == 1 {
		return fmt.Sprintf("hegel: cannot test %s: %s", e.subject, e.problems[0])
	}
	return fmt.Sprintf("hegel: cannot test %s:\n  - %s", e.subject, strings.Join(e.problems, "\n  - "))
}

// problems collects usage errors, so that they can be reported all at once.
type problems []string

func (p *problems) add(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(*p, text) {
		*p = append(*p, text)
	}
}

func (p *problems) include(found discover.Problems) {
	for _, problem := range found {
		p.add("%s", problem.Text)
	}
}
