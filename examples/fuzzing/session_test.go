package fuzzing_test

import (
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/examples/fuzzing"
)

type SessionTest struct{ session fuzzing.Session }

// Any frame may be refused, but none may cause a panic.
func (s *SessionTest) Rule_Receive(kind, flags, size uint8) {
	_ = s.session.Receive(kind, flags, size)
}

// This passes: it would have to guess seven bytes at once.
func TestSession(t *testing.T) { hegel.Run(t, &SessionTest{}) }

// This finds the bug, under go test -fuzz=FuzzSession.
func FuzzSession(f *testing.F) { hegel.Fuzz(f, &SessionTest{}) }
