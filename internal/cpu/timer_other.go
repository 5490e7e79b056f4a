//go:build !linux

package cpu

// A Timer would interrupt a processor, but this system has none.
type Timer struct{}

// NewTimer returns nil.
func NewTimer() *Timer { return nil }

// Set does nothing.
func (*Timer) Set(int64) {}

// Close does nothing.
func (*Timer) Close() {}
