// Package bubble runs a case on virtual time, in a bubble of package synctest. Unlike that
// package it needs no test, survives goroutines that never end, and stays in the bubble to deal
// with a deadlock, since a bubble's channels cannot be used from outside.
package bubble

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hegel/hegel/engine"
)

// Inside reports whether the caller's clock is virtual. Only such a clock has no monotonic reading.
func Inside() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would ignore the reading
}

// Go runs job in a new bubble, and returns at once. Goroutines that outlive the work stay blocked
// for good once they next wait for the clock.
func Go(job engine.Job) {
	go func() {
		defer func() { _ = recover() }() // synctest's complaint about those goroutines
		// A T of its own keeps the bubble's ending, and its opinion of races, from any real test.
		synctest.Test(new(testing.T), func(*testing.T) { supervise(job) })
	}()
}

// supervise sleeps ever longer, and so comes to the end of time just when nothing else can happen.
func supervise(job engine.Job) {
	ended := make(chan struct{}, 1)
	done := func() { ended <- struct{}{} }
	job.Start(done)
	timer := time.NewTimer(time.Microsecond)
	for start := time.Now(); ; timer.Reset(time.Since(start)) {
		select {
		case <-ended:
			return
		case <-timer.C:
		}
		if job.Dropped() {
			return
		}
		if time.Now().UnixNano() == math.MaxInt64 {
			if synctest.Wait(); len(ended) == 0 {
				job.Stuck(done)
			}
		}
	}
}
