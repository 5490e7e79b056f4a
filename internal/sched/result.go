package sched

import "time"

// A Verdict says how a case ended.
type Verdict int

const (
	// Completed: the main goroutine ended.
	Completed Verdict = iota
	// Deadlock: the main goroutine can never go on. A lost wake-up is one. See Result.Waits.
	Deadlock
	// MapRace: two goroutines were both about to use one map, and one to write it.
	// See Result.Race.
	MapRace
	// Panicked: a panic that nobody recovered, or a misuse of a lock, would have
	// ended the process. See Result.Panic.
	Panicked
	// PointLimit: a step passed Config.MaxPoints. It may be a livelock, a wait that
	// only a ticker outlasts, or just long: this proves nothing. See Result.Waits.
	PointLimit
	// Overdue: a call has waited for the clock for longer than Config.MaxWait. See Result.Waits.
	Overdue
	// Uncontrolled: the case depends on something outside it. Its goroutines were
	// handed to Go's scheduler and clock, so whatever it found is void. See Result.Reason.
	Uncontrolled
)

// A Result is what became of a case. Places are written file:line. Each is the
// goroutine's last statement in instrumented code, and is empty if the goroutine
// has reached none in its current call.
type Result struct {
	Verdict Verdict
	// Schedule replays the case.
	Schedule Schedule
	// Trace is a hash of the points passed, in order.
	Trace uint64
	// Calls counts those of workers, and Points the points and sleeps of all but the main goroutine.
	Calls, Points int
	// Story lists the switches, if Config.Story asked. It keeps the first 10,000.
	// A case that was stopped ends with a switch from its last goroutine to itself.
	Story []Switch
	Clock Clock

	Waits  []Wait
	Race   [2]Access
	Panic  Panic
	Reason string

	// Abandoned says that an uncontrolled case outlasted Config.Timeout and may
	// still be running, so its data must not be read.
	Abandoned bool
	// Leaked counts the goroutines that had not ended. Each keeps its stack and all
	// that it refers to, so a search must bound their sum.
	Leaked int
}

// A Clock says what a case has had to do with time.
type Clock struct {
	Start   int64 // in Unix nanoseconds
	Skipped time.Duration
	// Read says that the case has read a clock that is not exact, and Rewound that another case had
	// by then read a later time. A case that was given its Start is never Rewound.
	Read, Rewound bool
}

// An EarlyTimer is a timer or sleep that ran out while goroutines could still run.
type EarlyTimer struct {
	Place string // where it was set
	Skip  time.Duration
	Sleep bool
}

// An Origin is the go statement, or the timer, that started a goroutine.
type Origin struct {
	Place string
	Timer bool
}

// Backstage reports whether a goroutine was started by quiet code.
func Backstage(goroutine int) bool { return goroutine >= firstBackstage }

// A Switch is one goroutine stopping and another going on.
type Switch struct {
	Step     int
	From, To Position
	// Why is "preempted", "yielded", "ended", "stopped", "paused" for hegel's own work, or what
	// From waits for, as in Wait.On.
	Why string
	// Stopped is From's place, and Resumed is To's. A preempted goroutine has yet to
	// finish the statement there.
	Stopped, Resumed string
	// Origin is From's, if the system started it.
	Origin Origin
	// Early lists the timers that were brought forward while From ran.
	Early []EarlyTimer
}

// A Wait describes a goroutine that has not ended.
type Wait struct {
	Goroutine, Call int
	// On is "sync.Mutex.Lock", "chan receive", "sleep" and so on, in the words of
	// Go's stack dumps, or "running".
	On      string
	Place   string
	Started string // the place of the go statement, if the system started it
	Holders []Access
}

// An Access is a goroutine's use of a map, or its taking of a lock.
type Access struct {
	Goroutine, Call int
	Place           string
	Write           bool
}

// A Panic describes what would have ended the process.
type Panic struct {
	Goroutine int
	Value     any
	Stack     []uintptr // for runtime.CallersFrames; it starts in the runtime
}
