package sched

// The patched runtime supplies the mechanism, through the interfaces below, and
// calls the exported methods of task. go tool hegel test compiles this package
// with one more file, which sets these variables.
var (
	// attach makes the caller a controller, or returns nil if it is managed itself.
	attach func(*task) any
	// enter returns the caller's task, or nil. The caller then has the scheduler
	// to itself, and must call its thread's Leave from the same function.
	enter = func() any { return nil }
)

// A thread is a managed goroutine, which the controller runs as a coroutine.
type thread interface {
	Ready() bool
	Blocked() (reason string, foreign bool)
	Resume()
	Leave(pause bool)
	Release()
}

// A controller is the goroutine that called Run.
type controller interface {
	thread
	// Hooked runs f as if the controller were managed.
	Hooked(f func())
	// Escape says how the case has escaped control, if it has.
	Escape() string
	// Watch makes Resume return if nothing has happened since the last call. It is
	// for another goroutine, and reports whether the case goes on.
	Watch() bool
	Detach()
}

// An alarm is the runtime's side of a time.Timer or time.Ticker.
type alarm interface {
	Fire()
	Unread() bool
	Release(delay, period int64)
}
