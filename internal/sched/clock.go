package sched

import (
	"math"
	"slices"
	"sort"
	"time"
)

const (
	// earlyAdvance bounds how far decisions move a case's clock while goroutines can
	// run. A real machine stalls this long, so a timeout that it trips is a real risk.
	earlyAdvance = int64(100 * time.Millisecond)

	// The clock moves by tick after every tickPoints points, so that a loop that
	// waits for it ends. The tick doubles for each spinTicks that pass with no write.
	tick       = int64(20 * time.Microsecond)
	tickPoints = 1024
	spinTicks  = 64
	// exactPoints is how long a step runs before even an exact clock ticks.
	exactPoints = 1 << 20
	// timerReads is how often the runtime reads the clock to start a timer.
	timerReads = 2
)

// A clock is a case's time, in Unix nanoseconds, and its timers.
type clock struct {
	now        int64
	timers     []timer // by deadline, then by age
	settling   []*task // each waits until no other can run
	earlyLeft  int64
	quietTicks int
	reads      int // of a clock that is not exact
}

// A timer fires an alarm or wakes a sleeper.
type timer struct {
	when, period int64
	alarm        alarm
	sleeper      *task
	place        string
}

func (c *clock) set(t timer, delay int64) {
	t.when = c.now + min(max(delay, 0), math.MaxInt64-c.now)
	i := sort.Search(len(c.timers), func(i int) bool { return c.timers[i].when > t.when })
	c.timers = slices.Insert(c.timers, i, t)
}

func (c *clock) timerDue() bool { return len(c.timers) > 0 && c.timers[0].when <= c.now }

// nextTimer returns the next timer that will make a difference.
func (c *clock) nextTimer() *timer {
	for i := range c.timers {
		if t := &c.timers[i]; t.when < math.MaxInt64 && (t.period == 0 || !t.alarm.Unread()) {
			return t
		}
	}
	return nil
}

// skipTo moves the clock on without real time passing.
func (s *scheduler) skipTo(when int64) {
	if !s.draining {
		s.result.Clock.Skipped += time.Duration(when - s.now)
	}
	s.now = when
}

// pass lets time pass at the case's nth point.
func (c *clock) pass(n uint64, write bool) {
	if write {
		c.quietTicks = 0
	}
	if n%tickPoints == 0 {
		c.now += tick << min(c.quietTicks/spinTicks, 20)
		c.quietTicks++
	}
}

// advanceEarly may bring the next timer forward to t's point, so that timeouts race.
func (s *scheduler) advanceEarly(t *task) {
	next := s.nextTimer()
	if next != nil && next.when > s.now && next.when-s.now <= s.earlyLeft && s.strategy.advance(t) && s.awaitsOutside() == nil {
		s.record(Advance, t, 0)
		s.earlyLeft -= next.when - s.now
		if s.config.Story {
			s.early = append(s.early, EarlyTimer{next.place, time.Duration(next.when - s.now), next.sleeper != nil})
		}
		s.skipTo(next.when)
	}
}

// fireTimers is for the controller.
func (s *scheduler) fireTimers() {
	for s.timerDue() {
		t := s.timers[0]
		s.timers = slices.Delete(s.timers, 0, 1)
		if t.sleeper != nil {
			t.sleeper.asleep = false
			continue
		}
		if t.period > 0 {
			s.set(t, t.period-(s.now-t.when)%t.period)
		}
		s.controllerTask.place = t.place
		s.controller.Hooked(t.alarm.Fire)
	}
}

// Sleep is time.Sleep or, with a negative duration, synctest.Wait. It always pauses.
func (t *task) Sleep(duration int64) {
	t.countPoint()
	if t.asleep = true; duration < 0 {
		t.s.settling = append(t.s.settling, t)
	} else {
		t.s.set(timer{sleeper: t, place: t.place}, duration)
	}
}

// StartTimer starts or restarts a timer. One that is due fires at once.
func (t *task) StartTimer(a any, delay, period int64) (pause bool) {
	if t.quiet {
		t.s.reads -= timerReads // hegel's own timeouts are no use of the clock
	}
	t.s.set(timer{period: period, alarm: a.(alarm), place: t.place}, delay)
	if delay <= 0 {
		t.s.next = t
	}
	return delay <= 0
}

// StopTimer stops a timer, and reports whether it had yet to fire.
func (t *task) StopTimer(a any) (pending bool) {
	i := slices.IndexFunc(t.s.timers, func(t timer) bool { return t.alarm == a })
	if i >= 0 {
		t.s.timers = slices.Delete(t.s.timers, i, i+1)
	}
	return i >= 0
}
