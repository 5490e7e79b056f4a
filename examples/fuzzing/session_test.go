package fuzzing_test

import (
	"testing"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/examples/fuzzing"
)

type SessionTest struct{ session fuzzing.Session }

// Any frame may be refused, but none may cause a panic.
func (s *SessionTest) Rule_Receive(kind, flags uint8) { _ = s.session.Receive(kind%16, flags%16) }

// This passes: it would have to guess four frames in a row.
func TestSession(t *testing.T) { hegel.Run(t, &SessionTest{}, hegel.Seed(1), hegel.Cases(10_000)) }

// This finds the bug, under go test -fuzz=FuzzSession.
func FuzzSession(f *testing.F) { hegel.Fuzz(f, &SessionTest{}) }
