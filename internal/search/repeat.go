package search

import (
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/instance"
)

// Repeat replays a tape until it fails, or enough says to stop. With crash set, a panic is not recovered.
func (s *Search) Repeat(tape engine.Tape, crash bool, enough func(Evidence, time.Duration) bool) (*instance.Finding, Evidence) {
	return s.try(trial{
		Case:   engine.Case{Script: tape, Crash: crash},
		enough: func(e Evidence, elapsed time.Duration) bool { return e.Failed > 0 || enough(e, elapsed) },
	})
}
