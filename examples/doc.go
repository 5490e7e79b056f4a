// Package examples holds runnable machines, a folder for each.
//
// Tests that find a bug are behind the build tag "bugs", so that the rest stay green:
//
//	go test ./examples/...
//	go test -tags bugs ./examples/...
package examples
