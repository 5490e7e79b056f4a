// Package shrink turns a failing case into a simpler one that fails in the same way.
package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// A Test runs a candidate. If that fails in the same way as the original, it returns what was
// really chosen, as a tape that the caller may keep. Otherwise it returns nil.
type Test func(candidate engine.Tape) engine.Tape

// Options describe the test and bound the work.
type Options struct {
	Rules    int         // a Call's Value is in [0, Rules); a lower number is a simpler rule
	Stop     func() bool // polled between attempts; may be nil
	Parallel int         // attempts that may run at once; the result is the same for any number
	Flaky    bool        // attempts are dear, and may miss a failure
}

// Minimize returns the simplest failing tape that it can find, starting from failing.
func Minimize(failing engine.Tape, test Test, opts Options) engine.Tape {
	best := failing
	for i := len(best) - 1; i > 0 && (opts.Stop == nil || !opts.Stop()); i = min(i, len(best)) - 1 {
		if got := test(slices.Concat(best[:i], best[best.End(i):])); got != nil && len(got) < len(best) {
			best = got
		}
	}
	return best
}
