//go:build race

package race

import "runtime"

// Enabled reports whether the race detector is built in.
const Enabled = true

// Errors returns the number of races reported so far in this process.
func Errors() int { return runtime.RaceErrors() }

// Hide makes the detector ignore this goroutine's synchronisation until [Show].
func Hide() { runtime.RaceDisable() }

// Show undoes [Hide].
func Show() { runtime.RaceEnable() }
