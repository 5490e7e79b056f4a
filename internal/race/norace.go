//go:build !race

package race

// Enabled reports whether the race detector is built in.
const Enabled = false

// Errors returns the number of races reported so far in this process.
func Errors() int { return 0 }

// Hide makes the detector ignore this goroutine's synchronisation until [Show].
func Hide() {}

// Show undoes [Hide].
func Show() {}
