package sched

import (
	"sync/atomic"
	"time"
)

const (
	// maxLead is how far ahead of the real clock a case may start, so as to follow the one before.
	maxLead = int64(50 * time.Millisecond)
	// ShortLead is a lead that is always worth waiting out.
	ShortLead = time.Second
	// exactEpoch starts an exact clock, at 2036-01-01 UTC: later than any time that a package noted.
	exactEpoch = 2082758400 * int64(time.Second)
)

// latest is the latest time that a case has read, and so may have left in a package's variable.
var latest atomic.Int64

// Lead is how far cases have read ahead of the real clock.
func Lead() time.Duration { return time.Duration(max(latest.Load()-time.Now().UnixNano(), 0)) }

// CatchUp waits until no time that a case has read is in the future, unless that takes over limit.
func CatchUp(limit time.Duration) {
	if lead := Lead(); lead <= limit {
		time.Sleep(lead)
	}
}

// startTime follows on from earlier cases while they are not far ahead. Cases that skip would
// otherwise leave the present ever further behind.
func (c *Config) startTime() int64 {
	switch {
	case c.ExactClock:
		return exactEpoch
	case c.Start != 0:
		return c.Start
	}
	present, read := time.Now().UnixNano(), latest.Load()
	if read-present > maxLead && c.Patience == 0 {
		return present
	}
	return max(present, read)
}

// Time is the time on the case's clock. Unless that is exact, no two readings are equal, as code
// that orders events by their times expects.
func (t *task) Time() int64 {
	s := t.s
	if s.config.ExactClock {
		return s.now
	}
	s.now = max(s.now, s.now+1) // short of overflow
	if t == s.controllerTask && s.draining {
		return s.now // for a channel that few will read
	}
	s.reads++
	read := latest.Load()
	for read < s.now && !latest.CompareAndSwap(read, s.now) {
		read = latest.Load()
	}
	if read > s.now && s.config.Start == 0 {
		s.result.Clock.Rewound = true
	}
	return s.now
}
