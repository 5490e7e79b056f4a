package search

import (
	"context"
	"fmt"
	"time"
)

// pacing keeps a long run in touch with its user. Times are from start.
type pacing struct {
	start        time.Time
	lastProgress time.Duration
	inHandSince  time.Duration // when there was first a failure to lose
	interrupt    context.Context
}

const (
	progressEvery = 5 * time.Second
	// Listening for a signal starts a goroutine that never ends, so quick runs do without.
	listenAfter = 500 * time.Millisecond
)

func (s *Search) progressDue(now time.Duration) bool {
	if s.Progress == nil || now-s.lastProgress < progressEvery {
		return false
	}
	s.lastProgress = now
	return true
}

func (s *Search) showShrinking(calls int) {
	if now := time.Since(s.start); s.progressDue(now) {
		s.Progress(fmt.Sprintf("shrinking: down to %d calls after %v", calls, now.Round(time.Second)))
	}
}

// interrupted reports whether the user wants the failures in hand reported now.
func (s *Search) interrupted(now time.Duration) bool {
	switch {
	case s.interrupt != nil:
		return s.interrupt.Err() != nil
	case s.inHandSince == 0:
		s.inHandSince = now
	case s.Interrupt != nil && now-s.inHandSince > listenAfter:
		s.interrupt = s.Interrupt()
	}
	return false
}
