// Package cost measures what a tester adds to each rule call. The rules do
// next to nothing, and count their own calls.
package cost

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// Load is one shape of rule, driven by one tool.
type Load struct {
	Shape, Tool string
	// run makes roughly batchCalls rule calls, start-up included.
	run func(m *meter, seed uint64) error
}

// batchCalls is enough for start-up to weigh little in any tool. It is timed apart, as the way to a first failure.
const batchCalls = 50_000

// Cost is per rule call.
type Cost struct {
	Nanoseconds, Allocations float64
	// MeanLength is in bytes, over generated strings and slices; NaN where there are none.
	MeanLength float64
}

// Loads lists the shapes that every tool can run, then the paths that only hegel has.
func Loads() []Load { return append(sharedLoads(), hegelLoads...) }

// meter is what the rules count on.
type meter struct{ calls, values, bytes int }

func (m *meter) length(n int) { m.values, m.bytes = m.values+1, m.bytes+n }

// Measure runs batches for about d. The time is the median batch's, which
// bursts of other work on the machine do not move.
func (l Load) Measure(d time.Duration) (Cost, error) {
	deadline := time.Now().Add(d)
	return l.measureWhile(func(batches uint64) bool { return batches == 0 || time.Now().Before(deadline) })
}

func (l Load) measureWhile(more func(batches uint64) bool) (Cost, error) {
	var m meter
	var before, after runtime.MemStats
	var times []float64
	runtime.GC()
	runtime.ReadMemStats(&before)
	for batch := uint64(0); more(batch); batch++ {
		start, calls := time.Now(), m.calls
		// rapid derives each case's seed by addition, so near seeds would share cases.
		if err := l.run(&m, (batch+1)<<32); err != nil {
			return Cost{}, fmt.Errorf("%s, %s: %w", l.Shape, l.Tool, err)
		}
		if m.calls == calls {
			return Cost{}, fmt.Errorf("%s, %s: no rule was called", l.Shape, l.Tool)
		}
		times = append(times, float64(time.Since(start))/float64(m.calls-calls))
	}
	runtime.ReadMemStats(&after)
	slices.Sort(times)
	return Cost{times[len(times)/2], float64(after.Mallocs-before.Mallocs) / float64(m.calls), float64(m.bytes) / float64(m.values)}, nil
}
