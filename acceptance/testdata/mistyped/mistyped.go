// Package mistyped must not compile.
package mistyped

import "github.com/hegel/hegel"

func _() {
	hegel.Run(nil, nil, hegel.MaxConcurrency(2))
	_ = hegel.Check(nil, hegel.MinConcurrency(2))
}
