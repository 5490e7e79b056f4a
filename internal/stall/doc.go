// Package stall explains, from the runtime's dumps, why workers have stopped.
//
// Each worker runs inside [Mark]. Once progress stalls, a watchdog takes
// snapshots with [Look] and asks [Deadlocked] whether waiting is pointless.
//
// Stacks cannot settle that: a Go lock has no owner, and a pending
// time.AfterFunc has no stack. So Deadlocked reads a heap dump. The workers are
// deadlocked if each waits on a Mutex, RWMutex, Cond or WaitGroup that no code
// which may still run can reach. Such code is every goroutine that is not stuck
// in the same way, and every pending AfterFunc. Left out are the watchdog,
// hegel's parked goroutines and its timers, and the tests that wait for this run.
//
// # Limits
//
// In doubt the answer is false, and the caller's timeout decides. That is so if
//   - a busy worker waits on a channel or select, sleeps or spins;
//   - a live goroutine or pending AfterFunc can reach the lock or the object
//     around it, even if it never uses it, as may a cache's own janitor;
//   - a package-level variable leads to the lock, and any other goroutine or
//     AfterFunc is alive;
//   - some goroutine is in system calls or in C (waiting on the network is neither);
//   - the live heap exceeds 64 MB or a million objects;
//   - no temporary file can be written.
//
// It is wrongly true if the lock is to be released by a finalizer or cleanup,
// from a thread that C started, or through a weak pointer or a uintptr.
//
// Go 1.26 aborts a heap dump, and the process, if a goroutine is just returning
// from a system call. A dump is taken only after 30 ms in which none was seen
// in a call, which makes that very unlikely but not impossible.
package stall
