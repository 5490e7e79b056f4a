package stall

import "runtime"

// IdleHolding stands in for a worker of the engine that is parked between
// rounds. The line directive makes it pass for hegel's code rather than a test's.
//
//go:noinline
func IdleHolding(machine any) func() {
//line idle.go:1
	return func() { <-make(chan struct{}); runtime.KeepAlive(machine) }
}
