// Package engine makes and runs cases: it chooses rules and values, records every choice on a
// [Tape], runs steps on one goroutine and rounds on several, and notices when they hang.
// It knows nothing of reflection or of package testing.
//
// The package is not part of hegel's promised API.
package engine
