package acceptance_test

import (
	"runtime"
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
	"github.com/hegel/hegel/internal/race"
)

type scalarRules struct{ sum int }

func (m *scalarRules) Rule_None()                          {}
func (m *scalarRules) Rule_Integers(a int, b uint8) error  { m.sum += a + int(b); return nil }
func (m *scalarRules) Rule_Float(x float64) float32        { return float32(x) }
func (m *scalarRules) Rule_Struct(struct{ On, Off bool })  {}
func (m *scalarRules) Rule_Draw(t *hegel.T)                { m.sum += hegel.Draw(t, gen.Range(0, 9)) }
func (m *scalarRules) Rule_Guarded(int)                    {}
func (m *scalarRules) Pre_Guarded(n int) bool              { return n%2 == 0 }
func (m *scalarRules) Invariant_Always_Holds() bool        { return true }
func (m *scalarRules) Invariant_SometimesHolds() (_ error) { return }

// A case allocates its machine, and a run its buffers, so the test is that more steps add nothing.
func TestScalarRulesDoNotAllocate(t *testing.T) {
	if race.Enabled || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("this build allocates for reasons of its own")
	}
	const cases, few, many = 20, 100, 5100
	allocations := func(steps int) float64 {
		return testing.AllocsPerRun(2, func() {
			expectPass(t, hegel.Check(&scalarRules{}, hegel.Seed(1), hegel.Cases(cases), hegel.Steps(steps)))
		})
	}
	if each := (allocations(many) - allocations(few)) / (cases * (many - few)); each > 0.01 {
		t.Errorf("a step allocates %.3f times", each)
	}
}
