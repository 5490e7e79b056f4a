// Package bugstest holds the tests that every set of subjects must pass.
package bugstest

import (
	"testing"

	"github.com/hegel/hegel/bench/bugs"
)

// Run checks each subject's minimal trace, and that with the bug off neither
// tool fails it. Whether a tool finds the bug is measured, not asserted.
func Run(t *testing.T, subjects []bugs.Subject) {
	const calls = 5000
	seen := map[string]bool{}
	for _, s := range subjects {
		if seen[s.Name] {
			t.Errorf("two subjects are named %s", s.Name)
		}
		seen[s.Name] = true
		t.Run(s.Name+"/minimal", func(t *testing.T) { checkMinimal(t, s) })
		for _, tool := range bugs.Tools {
			t.Run(s.Name+"/"+tool.Name, func(t *testing.T) {
				run, err := tool.Run(s, false, 1, calls)
				if err != nil {
					t.Fatal(err)
				}
				if run.Failed {
					t.Errorf("fails in %d steps with the bug off", run.Steps)
				}
			})
		}
	}
}

func checkMinimal(t *testing.T, s bugs.Subject) {
	length, err := s.RunMinimal(false)
	if err != nil {
		t.Errorf("fails at step %d with the bug off", length)
	}
	failsAt, err := s.RunMinimal(true)
	if err == nil {
		t.Error("passes with the bug on")
	} else if failsAt != length {
		t.Errorf("fails at step %d of %d", failsAt, length)
	}
}
