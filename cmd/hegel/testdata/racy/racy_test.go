// Package racy has a data race that the scheduler's switches must not hide.
package racy

import (
	"testing"

	"github.com/hegel/hegel/internal/sched"
)

func TestCounter(t *testing.T) {
	n := 0
	add := func(*sched.Goroutine) { n++ }
	sched.Run(sched.Config{Strategy: sched.Replay}, func(g *sched.Goroutine) {
		g.Round([]func(*sched.Goroutine){add, add})
	})
}
