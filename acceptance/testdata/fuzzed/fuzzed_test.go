// The targets here fail only on inputs that a test supplies, except FuzzShallow and FuzzUnusable.
package fuzzed

import (
	"testing"

	"github.com/hegel/hegel"
)

type safe struct{ turned bool }

func (s *safe) Rule_Turn(a, b uint8) { s.turned = s.turned || a == 0x51 && b == 0x6b }

func (s *safe) Rule_Pull(t *hegel.T, force int64) {
	if s.turned && force > 10 {
		t.Fatal("it opened")
	}
}

func FuzzSafe(f *testing.F) { hegel.Fuzz(f, &safe{}) }

func FuzzProperty(f *testing.F) {
	hegel.Fuzz(f, func(xs []uint8) bool { return len(xs) != 3 || xs[2] != 0x9d })
}

func FuzzShallow(f *testing.F) { hegel.Fuzz(f, func(n uint8) bool { return n > 200 }) }

func FuzzUnusable(f *testing.F) { hegel.Fuzz(f, &struct{}{}) }
