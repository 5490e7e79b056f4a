package cost

import (
	"math"
	"testing"
)

// BenchmarkRule reports per rule call. An op is a whole run of a few thousand calls.
func BenchmarkRule(b *testing.B) {
	for _, load := range Loads() {
		b.Run(load.Shape+"/"+load.Tool, func(b *testing.B) {
			c, err := load.measureWhile(func(uint64) bool { return b.Loop() })
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(c.Nanoseconds, "ns/rule")
			b.ReportMetric(c.Allocations, "allocs/rule")
			if !math.IsNaN(c.MeanLength) {
				b.ReportMetric(c.MeanLength, "bytes/value")
			}
		})
	}
}

func TestEveryLoadCallsItsRules(t *testing.T) {
	for _, load := range Loads() {
		t.Run(load.Shape+"/"+load.Tool, func(t *testing.T) {
			c, err := load.Measure(0)
			if err != nil {
				t.Fatal(err)
			}
			if c.MeanLength < 1 {
				t.Errorf("generated values have a mean length of %.2f", c.MeanLength)
			}
		})
	}
}
