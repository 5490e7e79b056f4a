// Package odd redefines a name that the rewriter's helpers need.
package odd

func _hegel_point() {}

var N int

func Add() { N++ }
