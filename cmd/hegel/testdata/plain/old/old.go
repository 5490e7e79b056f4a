// Package old is written in a Go without generics, whose loops share their variable.
package old

import "runtime"

// Last returns 3.
func Last() int {
	var first func() int
	for i := 0; i < 3; i++ {
		if first == nil {
			first = func() int { return i }
		}
	}
	return first()
}

// Line returns the number of its own line.
func Line() int { _, _, line, _ := runtime.Caller(0); return line }
