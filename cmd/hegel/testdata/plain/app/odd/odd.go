// Package odd redefines a name that the rewriter's helpers need.
package odd

type uintptr struct{}

var N int

func Add() { N++ }
