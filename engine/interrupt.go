package engine

import (
	"slices"

	"github.com/hegel/hegel/internal/cpu"
)

// An interrupter stops a worker in the middle of a call for as long as the others need to make
// several. Some races take that, and left to itself the system does it a few hundred times a second.
//
// In a virtual machine the timer takes microseconds to set, and strikes microseconds early or late,
// but by about as much as the last time. So the worker that is interrupted measures both.
type interrupter struct {
	timer   *cpu.Timer // nil if there is none
	setting gauge      // how long it takes to set
	lag     gauge      // from the time set to the interruption
	set     int64      // the time set, until the interruption is seen
}

// A gauge holds the last few measurements of something.
type gauge struct {
	values [3]int64
	n      int
}

func (g *gauge) add(v int64) {
	if g.n == 0 {
		g.values = [...]int64{v, v, v}
	}
	g.values[g.n%len(g.values)] = v
	g.n++
}

func (g *gauge) median() int64 {
	a, b, c := g.values[0], g.values[1], g.values[2]
	return max(min(a, b), min(max(a, b), c))
}

const (
	victim        = 1      // the lane that is interrupted
	shortestPause = 500    // two readings of the clock are not so far apart otherwise
	longestLead   = 20_000 // bounds what a disturbed measurement can cost
	earlyShare    = 4      // lanes in 16 that make some calls before it
	aimShare      = 13     // interruptions in 16 that are aimed at the first call
)

// aim cues the victim to be amid its calls when it is interrupted, and the others just after.
func (t *interrupter) aim(lanes []lane, typical int64, dice *random) {
	v := &lanes[victim]
	calls := v.end - v.at
	span := int64(calls) * typical
	pause := min(t.setting.median()*9/8, longestLead) + span + shortestPause
	if t.lag.n == 0 {
		pause = longestLead
	}
	for i := range lanes {
		l := &lanes[i]
		if l.first = pause + shortestPause; dice.chance(earlyShare) {
			l.early = dice.below(l.end - l.at)
		}
	}
	if v.early = 0; dice.chance(aimShare) {
		span = typical // the first call is the slowest, since the others have had its memory
	}
	v.first, v.pause = pause-int64(dice.below(int(span))), pause
}

// arm has the caller interrupted at the given time.
func (t *interrupter) arm(when int64) {
	t.set = when - t.lag.median()
	before := cpu.RealTime()
	t.timer.Set(t.set)
	after := cpu.RealTime()
	if t.setting.add(after - before); after >= when {
		t.set = 0 // it has struck already
	}
}

// waitWatching waits until due, notes an interruption meanwhile, and returns the time.
func (t *interrupter) waitWatching(now, due int64) int64 {
	for now < due {
		before := now
		if now = cpu.RealTime(); now-before > shortestPause && t.set != 0 {
			t.lag.add(max(-longestLead, min(before-t.set, longestLead)))
			t.set = 0
		}
	}
	return now
}

// awaitInterruption follows the victim's calls. If none was interrupted, it sees by how much they missed.
func (t *interrupter) awaitInterruption(calls []Invocation, typical int64) {
	if slices.ContainsFunc(calls, func(c Invocation) bool { return c.End-c.Start > 2*typical+shortestPause }) {
		return
	}
	for now := cpu.RealTime(); t.set != 0 && now < t.set+longestLead; {
		now = t.waitWatching(now, now+1)
	}
	if t.set != 0 { // it came before the worker was watching, perhaps since the lag is believed too long
		t.lag.add(0)
	}
}
