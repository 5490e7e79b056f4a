package engine

import (
	"sync/atomic"
	"time"
)

// An Alarm rings at a given time. Unlike the clock, it is cheap enough to consult at every step.
// The nil Alarm never rings.
type Alarm struct {
	rung  atomic.Bool
	timer *time.Timer
}

// NewAlarm returns an Alarm for at, or nil if that is zero.
// Its callback must keep a name in this package, by which the proof of a deadlock knows it for harmless.
//
//go:noinline
func NewAlarm(at time.Time) *Alarm {
	if at.IsZero() {
		return nil
	}
	a := new(Alarm)
	a.timer = time.AfterFunc(time.Until(at), func() { a.rung.Store(true) })
	return a
}

// Stop releases a's timer.
func (a *Alarm) Stop() {
	if a != nil {
		a.timer.Stop()
	}
}

func (a *Alarm) hasRung() bool { return a != nil && a.rung.Load() }
