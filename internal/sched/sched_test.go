package sched_test

// The scheduler itself runs only in instrumented builds. Its tests are in
// cmd/hegel/testdata/scheduled, which the command's tests run.

import (
	"runtime"
	"testing"

	"github.com/hegel/hegel/internal/sched"
)

func TestRunSaysWhetherItHasControl(t *testing.T) {
	ran := false
	result := sched.Run(sched.Config{}, func(*sched.Goroutine) { ran = true })
	if ran != sched.Available() || ran == (result.Verdict == sched.Uncontrolled) {
		t.Errorf("available: %v, ran: %v, result: %+v", sched.Available(), ran, result)
	}
}

func TestRoundWorksWithoutControl(t *testing.T) {
	var ended [2]bool
	new(sched.Goroutine).Round([]func(*sched.Goroutine){
		func(g *sched.Goroutine) {
			g.Call()
			ended[0] = g.Now() == 0
		},
		func(g *sched.Goroutine) {
			defer g.Continue(func(*sched.Goroutine) { ended[1] = true })
			runtime.Goexit()
		},
	})
	if ended != [2]bool{true, true} {
		t.Errorf("ended: %v", ended)
	}
}
