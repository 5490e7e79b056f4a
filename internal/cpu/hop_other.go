//go:build !linux

package cpu

// Hop does nothing on this system.
func Hop() {}
