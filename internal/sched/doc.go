// Package sched runs a case with one goroutine at a time, and chooses every
// switch from a seed or from a recorded schedule. It works in test binaries that
// go tool hegel test built; see [Available].
//
// # A case
//
// [Run] starts the case's main goroutine. That goroutine, and all that it starts
// however indirectly, are managed: one runs until it blocks, ends or reaches a
// scheduling point at which another is chosen. They see a clock of their own,
// seeded random numbers, sync.Pools that start empty, and select and map orders
// that the schedule fixes. Other goroutines are unaffected, and many cases may
// run at once.
//
//	result := sched.Run(sched.Config{Seed: seed}, func(main *sched.Goroutine) {
//		setup()     // step 0
//		main.Step() // step 1
//		main.Round([]func(*sched.Goroutine){worker, worker})
//		main.Step() // step 2
//		teardown()
//	})
//
//	func worker(g *sched.Goroutine) {
//		for _, call := range calls {
//			g.Call()
//			start := g.Now()
//			call()
//			end := g.Now()
//		}
//	}
//
// Code that is not instrumented has no points and runs as one piece. It may use
// locks, channels and WaitGroups freely, provided that it does not talk through
// the last two to a goroutine outside the case. It must not spin, nor take
// time.Now or math/rand's global source for the real thing.
//
// Code that only judges the case runs under [Quiet].
//
// # Schedules
//
// By default a goroutine runs until it blocks, ends, yields or has spun for a
// thousand points; then the next in numerical order runs, and the clock moves
// when none can. A [Schedule] lists the departures from that. Any Schedule
// replays: a [Decision] that does not fit is ignored, and [Result.Schedule] has
// those that took effect. Two runs with one [Result.Trace] passed the same points
// in the same order. A process's first case may differ from its replay, through
// lazy initialisation.
//
// # Endings
//
// See [Verdict]. Unless it is Completed or Uncontrolled, the case's goroutines
// stop where they are, for good: deferred calls do not run, and their locks are
// unlocked for them. Under the race detector, Run's return is ordered after all
// that they did, while the scheduler adds no order among them.
//
// Goroutines and timers that outlive a completed case run on for a while, on its
// clock. Those that still remain are handed to Go's scheduler the first time that
// their line of code leaves any, since they may be a lazily started singleton.
// After that they stay stopped, so that a ticker per case costs memory but no
// time, until [Revive] hands over the latest or [Thaw] more.
package sched
