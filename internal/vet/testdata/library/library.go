// Package library has parts of machines, which other packages complete.
package library

import "github.com/hegel/hegel"

type Guards struct{}

func (*Guards) Rule_Reset(*hegel.T) {}
func (*Guards) Pre_Pop() bool       { return true }

type Counted struct{}

func (Counted) Invariant_Count() int { return 0 }
