// Package app knows nothing of hegel.
package app

import _ "embed"

//go:embed greeting.txt
var greeting string

type counter[T ~int] struct{ n T }

func (c *counter[T]) bump() T {
	c.n++
	return 10
}
