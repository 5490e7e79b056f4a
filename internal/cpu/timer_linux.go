package cpu

import (
	"syscall"
	"unsafe"
)

// A Timer interrupts a processor at a chosen instant. Whatever is running there stands still for
// some microseconds, between any two instructions, and cannot tell: no signal is sent.
type Timer struct{ fd uintptr }

const (
	monotonic = 1 // the clock of RealTime
	absolute  = 1
)

// NewTimer returns a Timer, which must be closed, or nil if the system has none.
func NewTimer() *Timer {
	fd, _, errno := syscall.RawSyscall(syscall.SYS_TIMERFD_CREATE, monotonic, syscall.O_CLOEXEC, 0)
	if errno != 0 {
		return nil
	}
	return &Timer{fd}
}

// Set has the caller's processor interrupted at about the given [RealTime].
func (t *Timer) Set(when int64) {
	setting := struct{ interval, first syscall.Timespec }{first: syscall.NsecToTimespec(when)}
	_, _, _ = syscall.RawSyscall6(syscall.SYS_TIMERFD_SETTIME, t.fd, absolute, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
}

// Close frees t.
func (t *Timer) Close() { _ = syscall.Close(int(t.fd)) }
