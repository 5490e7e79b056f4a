package concurrent_test

import (
	"testing"
	"time"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/bench/concurrent"
)

func TestNoAlarmWithTheBugsOff(t *testing.T) {
	for _, s := range concurrent.Subjects {
		t.Run(s.Name, func(t *testing.T) {
			hegel.RunConcurrent(t, s.Machine(false), hegel.Cases(30))
			if o := s.Loop(false, 1, 50*time.Millisecond); o.Found {
				t.Errorf("the loop raised an alarm: %+v", o)
			}
		})
	}
}

func TestEveryBugNeedsConcurrency(t *testing.T) {
	for _, s := range concurrent.Subjects {
		t.Run(s.Name, func(t *testing.T) { hegel.Run(t, s.Machine(true), hegel.Cases(100)) })
	}
}
