package cpu

import _ "unsafe" // for linkname

// RealTime reads the monotonic clock, in nanoseconds, even where package time sees a virtual one.
//
//go:linkname RealTime runtime.nanotime
func RealTime() int64
