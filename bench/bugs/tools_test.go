package bugs_test

import (
	"math"
	"testing"

	"github.com/hegel/hegel/bench/bugs"
	"pgregory.net/rapid"
)

// fuse blows on its third call, whatever the seed.
type fuse struct {
	*bugs.Probe
	calls int
}

func (m *fuse) Rule_Load() error {
	m.Call()
	m.calls++
	return m.Expect(!m.Bug || m.calls < 3)
}

func (m *fuse) Rapid(t *rapid.T) { t.Repeat(bugs.Actions{"Load": bugs.Do(m.Rule_Load)}) }

var fuseSubject = bugs.Define("fuse",
	func(p *bugs.Probe) *fuse { return &fuse{Probe: p} },
	func(m *fuse) error {
		_, _ = m.Rule_Load(), m.Rule_Load()
		return m.Rule_Load()
	})

func TestRunCountsUpToTheFirstFailure(t *testing.T) {
	for _, tool := range bugs.Tools {
		run, err := tool.Run(fuseSubject, true, 1, 1000)
		if err != nil || !run.Failed || run.Steps != 3 || run.Calls < 3 || run.Executions == 0 {
			t.Errorf("%s: %+v, %v", tool.Name, run, err)
		}
	}
}

func TestRunStopsAtTheLimit(t *testing.T) {
	for _, tool := range bugs.Tools {
		for limit, bug := range map[int]bool{2: true, 1000: false} {
			run, err := tool.Run(fuseSubject, bug, 1, limit)
			if err != nil || run.Failed || run.Calls != limit {
				t.Errorf("%s, limit %d: %+v, %v", tool.Name, limit, run, err)
			}
		}
	}
}

func TestMergeKeepsGeometricMeans(t *testing.T) {
	var a, b bugs.Score
	a.Calls.Add(10)
	a.Found.Add(true)
	b.Calls.Add(1000)
	b.Found.Add(false)
	a.Merge(b)
	if math.Abs(a.Calls.Value()-100) > 1e-9 || a.Found.Percent() != 50 {
		t.Errorf("calls %v, found %v%%", a.Calls.Value(), a.Found.Percent())
	}
}
