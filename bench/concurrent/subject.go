// Package concurrent holds small concurrent systems, each with a race that can be switched on, and
// two ways to find it: a hegel machine, and a loop of goroutines checked by porcupine.
//
// No subject sleeps or yields to widen its window.
package concurrent

// A Subject is a system with a planted race.
type Subject struct {
	Name  string
	Needs string // beyond two workers and one preemption
	Hangs bool   // the race shows as a call that never returns
	// Machine returns what hegel.RunConcurrent takes.
	Machine func(bug bool) any

	check func(bug bool) check
	loop  func(bug bool) iteration
}

// Subjects lists them all.
var Subjects = []Subject{
	counters.subject("lost update", func(bug bool) Counter { return &plainCounter{bug: bug} }),
	counters.subject("load then store", func(bug bool) Counter { return &atomicCounter{bug: bug} }),
	counters.subject("striped sum", func(bug bool) Counter { return &stripedCounter{bug: bug} }),
	tables.subject("check then act", func(bug bool) Table { return &lockedTable{bug: bug, items: map[int]int{}} }),
	tables.subject("resize against insert", newGrowingTable),
	tables.subject("stale cache fill", newCachedTable),
	registers.subject("torn read", func(bug bool) Register { return &seqlock{bug: bug} }),
	registers.subject("double buffer", func(bug bool) Register { return &doubleBuffer{bug: bug} }).needs("two preemptions"),
	stacks.subject("ABA", newFreeListStack),
	stacks.subject("early publication", func(bug bool) Stack { return &arrayStack{bug: bug} }),
	sessions.subject("double close", newSession),
	banks.subject("lock order", func(bug bool) Bank { return &bank{bug: bug} }).hangs(),
	banks.subject("recursive read lock", func(bug bool) Bank { return &ledger{bug: bug} }).hangs(),
	banks.subject("lock cycle", func(bug bool) Bank { return &ringBank{bug: bug} }).hangs().needs("three workers"),
	semaphores.subject("lost wake-up", newSemaphore).hangs(),
	semaphores.subject("one wake-up for two", newLazySemaphore).hangs().needs("three workers"),
}

func (s Subject) needs(what string) Subject {
	s.Needs = what
	return s
}

func (s Subject) hangs() Subject {
	s.Hangs = true
	return s
}

// machine is all that a user of hegel writes, beside the model.
type machine[S, M any] struct {
	Real  S `hegel:"sut"`
	Model M `hegel:"model"`
}

// A family is the subjects that share an interface S, and so a model M.
type family[S any, M model[M]] struct {
	ops []op[S]
	// deal, if set, chooses the operation of each call, so that none blocks for ever.
	deal func(worker, call, calls int) int
}

// A model is a value, which porcupine can keep and compare.
type model[M any] interface {
	clone() M
	equal(M) bool
}

func (f family[S, M]) subject(name string, build func(bug bool) S) Subject {
	fresh := func(bug bool) func() *machine[S, M] {
		return func() *machine[S, M] { return &machine[S, M]{Real: build(bug)} }
	}
	return Subject{
		Name:    name,
		Machine: func(bug bool) any { return fresh(bug) },
		check:   func(bug bool) check { return checker(fresh(bug)) },
		loop:    func(bug bool) iteration { return f.iteration(func() S { return build(bug) }) },
	}
}
