// Package cpu moves threads between processors, and reads their clock.
//
// On a busy machine Linux may leave two threads on one processor for seconds, as that is as fair as
// any other arrangement. Workers on such threads take turns, and never race.
package cpu
