package stall

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"time"
)

const (
	maxBytes   = 64 << 20 // a larger heap is too costly to dump
	maxObjects = 1_000_000

	minPause = 200 * time.Millisecond // between proofs that fail

	calm       = 30 * time.Millisecond // without a system call, before a dump
	minSamples = 1000                  // however little of that time the watchdog gets
)

// proving admits one proof at a time. Otherwise the watchdogs of parallel tests
// would put each other off with their own system calls.
var proving = make(chan struct{}, 1)

// Deadlocked reports whether the busy workers provably wait for ever. Call it
// from the goroutine that took later, and again for as long as the stall lasts:
// false means only "not known now". It is cheap unless both snapshots show the
// same waits on sync values. Then it dumps the heap, but not so often as to
// take more than a fifth of the time.
func Deadlocked(earlier, later Snapshot) bool {
	if !sameWaits(earlier, later) {
		return false
	}
	token := later.tokens[0]
	if time.Now().Before(token.nextProof) {
		return false
	}
	proving <- struct{}{}
	defer func() { <-proving }()
	start := time.Now()
	if prove(later) {
		return true
	}
	token.nextProof = time.Now().Add(max(minPause, 4*time.Since(start)))
	return false
}

// sameWaits reports whether the same workers wait on sync values at the same places.
func sameWaits(a, b Snapshot) bool {
	return len(a.busy) > 0 && slices.EqualFunc(a.busy, b.busy, func(x, y Goroutine) bool {
		awaitsClock := x.bubble != 0 && !strings.Contains(x.State, "Mutex") // perhaps, and the proof cannot see a virtual one
		return onSync(x.State) && !awaitsClock && x.ID == y.ID && x.State == y.State && slices.Equal(x.Frames, y.Frames)
	})
}

func prove(s Snapshot) bool {
	if !Look(s.tokens).avoidsSystemCalls(0) {
		return false
	}
	runtime.GC() // garbage would only swell the dump
	if readMetric("/gc/heap/live:bytes") > maxBytes || readMetric("/gc/heap/objects:objects") > maxObjects {
		return false
	}
	probe := newProbe()
	defer probe.timer.Stop()
	before := Look(s.tokens)
	dump, ok := dumpHeap(func() bool { return sameWaits(s, before) && before.avoidsSystemCalls(calm) })
	if !ok {
		return false
	}
	// A role counts only if the goroutine had it on both sides of the dump.
	roles, after := before.roles(), Look(s.tokens).roles()
	for id, role := range roles {
		if after[id] != role {
			delete(roles, id)
		}
	}
	h, err := parseHeap(dump)
	if err != nil {
		return false
	}
	callbacks, ok := probe.callbacks(h)
	if !ok {
		return false
	}
	stuck := stuckForEver(h, roles, callbacks)
	return !slices.ContainsFunc(s.busy, func(g Goroutine) bool { return !stuck[g.ID] })
}

// avoidsSystemCalls watches the process for d, and reports whether it never saw
// a goroutine in a system call, the signal loop aside. Go 1.26 aborts if a heap
// dump catches a goroutine in the act of returning from one.
func (s Snapshot) avoidsSystemCalls(d time.Duration) bool {
	var allowed uint64
	for _, g := range s.all {
		if g.State == "syscall" {
			if !g.awaitsSignal() {
				return false
			}
			allowed++
		}
	}
	for n, start := 0, time.Now(); n < minSamples || time.Since(start) < d; n++ {
		if readMetric("/sched/goroutines/not-in-go:goroutines") > allowed {
			return false
		}
	}
	return true
}

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
