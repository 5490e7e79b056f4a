package sched

import (
	"cmp"
	"slices"
	"time"
	"unsafe"
)

const (
	// timeSlice is how many points a goroutine passes in a row before it must yield.
	timeSlice = 1000
	// lastPoints is how long other goroutines may run on once the main one has ended.
	lastPoints = 10_000
	// idleCost is what a wait for the clock counts towards Config.MaxPoints.
	idleCost = 10
	// cycleIdles is how many such waits a cycle of locks must outlast to be a deadlock.
	cycleIdles = 1000
)

// A scheduler is the state of one case. The controller and the running task use it
// by turns, so it needs no lock.
type scheduler struct {
	config         Config
	strategy       strategy
	controller     controller
	controllerTask *task
	result         Result

	tasks     []*task // those that have not ended, by number
	started   int     // how many the system has started
	backstage int     // and how many quiet code has
	holds     []hold
	pools     map[unsafe.Pointer][]any
	clock

	next      *task // whom the task that has paused chose to follow it
	undecided bool  // whether it paused only to let timers fire, before choosing
	mainEnded bool
	lingered  time.Duration
	early     []EarlyTimer // since the last switch
	drain

	points     uint64 // of the case
	stepBegan  uint64 // at this point
	pointsLeft int    // to the step
	slice      int    // points since the last switch
	idles      int    // waits for the clock in this step
	waited     int64  // for the clock, since a step or call last began
	readings   int64  // of the logical clock

	quietPoints, quietDraws uint64

	seed   int // of random numbers
	seeded bool
	draws  uint64 // of random numbers since the last point
	orders uint64 // of select and map orders since the last point
}

func newScheduler(config Config) *scheduler {
	s := &scheduler{config: config, clock: clock{now: config.startTime(), earlyLeft: earlyAdvance}}
	s.result.Clock.Start = s.now
	if config.ExactClock {
		s.earlyLeft = 0
	}
	s.controllerTask = &task{s: s, nextChild: unnamed}
	if config.Strategy == Replay {
		s.strategy = &replay{schedule: config.Schedule, answers: map[question]int{}}
	} else {
		e := &explorer{seed: config.Seed, requested: config.Strategy}
		e.source.Seed(mix(config.Seed), config.Seed)
		s.strategy = e
	}
	s.beginStep()
	return s
}

func (s *scheduler) beginStep() {
	s.strategy.beginStep(len(s.result.Schedule))
	s.result.Schedule = append(s.result.Schedule, nil)
	s.pointsLeft, s.slice, s.idles, s.waited, s.stepBegan = cmp.Or(s.config.MaxPoints, 10_000_000), 0, 0, 0, s.points
	for _, t := range s.tasks {
		t.moveTo(0, 0)
		t.priority = 0
	}
}

func (s *scheduler) step() int { return len(s.result.Schedule) - 1 }

func (s *scheduler) record(kind Kind, t *task, value int) {
	decisions := &s.result.Schedule[s.step()]
	*decisions = append(*decisions, Decision{kind, t.at, value})
}

// run is the controller's loop.
func (s *scheduler) run() {
	var last *task
	for t := s.tasks[0]; t != nil; t = s.successor(t) {
		s.next, t.theMap, last = nil, 0, t
		t.takeAwaitedLock()
		t.thread.Resume()
	}
	s.endStory(last)
}

// successor returns the task to run now that t has stopped, or nil if the case is over.
func (s *scheduler) successor(t *task) *task {
	for !s.over(t) {
		s.fireTimers()
		if s.undecided {
			s.undecided = false
			if !s.preempt(t) {
				s.next = t
			}
		}
		if s.next == nil {
			s.next = s.choose(t)
		}
		if s.next != nil {
			if s.next != t {
				s.slice = 0
				s.tell(t, s.next)
			}
			return s.next
		}
		if !s.mainEnded {
			s.idle()
		} else if !s.drainOn(t) {
			break
		}
	}
	return nil
}

// over reports whether the case has come to its verdict.
func (s *scheduler) over(t *task) bool {
	if reason := s.controller.Escape(); reason != "" {
		s.lose(reason, t)
	}
	if s.pointsLeft <= 0 && !s.mainEnded && s.result.Verdict == Completed {
		s.result.Verdict = PointLimit
	}
	return s.result.Verdict != Completed || s.pointsLeft <= 0
}

// lose gives up control of the case.
func (s *scheduler) lose(reason string, t *task) {
	if t.place != "" {
		reason += ", near " + t.place
	}
	s.result.Verdict, s.result.Reason = Uncontrolled, reason
}

// preempt reports whether t, which is at a point, must pause.
func (s *scheduler) preempt(t *task) bool {
	if len(s.tasks) == 1 {
		return false
	}
	if s.next = s.strategy.preempt(t); s.next != nil {
		s.record(Preempt, t, s.next.at.Goroutine)
		return true
	}
	if s.slice++; s.slice < timeSlice {
		return false
	}
	s.slice, s.next = 0, s.choose(t)
	return true
}

// choose returns the task to follow t, which has blocked, yielded or ended.
func (s *scheduler) choose(t *task) *task {
	var next *task
	enabled := 0
	for _, other := range s.tasks {
		if other.enabled() {
			enabled++
			if next == nil || next.at.Goroutine <= t.at.Goroutine && other.at.Goroutine > t.at.Goroutine {
				next = other
			}
		}
	}
	// A position has room for one Pick, however often its goroutine blocks there.
	if enabled < 2 || t.picked || t.quiet {
		return next
	}
	t.picked = true
	if picked := s.strategy.pick(t); picked != nil && picked != next && picked != t {
		s.record(Pick, t, picked.at.Goroutine)
		return picked
	}
	return next
}

// idle moves the clock, as no task can run, or else ends the case.
func (s *scheduler) idle() {
	if len(s.settling) > 0 {
		s.settling[0].asleep, s.settling = false, s.settling[1:]
		return
	}
	if t := s.awaitsOutside(); t != nil {
		s.lose("it waits on a channel made outside the case", t)
		return
	}
	s.idles++
	if next := s.nextTimer(); next != nil && (s.idles%cycleIdles != 0 || !s.locksFormCycle()) {
		s.linger(time.Duration(next.when - s.now))
		if s.outwaits(next.when - s.now) {
			s.result.Verdict = Overdue
			s.suspectLeftovers()
			return
		}
		s.skipTo(next.when)
		s.pointsLeft -= idleCost
		return
	}
	s.result.Verdict = Deadlock
	s.suspectLeftovers()
	s.lingered = 0
	s.linger(s.config.Patience)
}

// outwaits counts a wait for the clock, and reports whether a call would then be overdue.
func (s *scheduler) outwaits(d int64) bool {
	limit := int64(s.config.MaxWait)
	if limit == 0 {
		return false
	}
	if d > limit-s.waited {
		return true
	}
	s.waited += d
	return false
}

// linger gives goroutines outside the case up to d to wake one inside.
func (s *scheduler) linger(d time.Duration) {
	const poll = time.Millisecond
	for ; d > 0 && s.lingered < s.config.Patience && s.controller.Escape() == ""; d -= poll {
		time.Sleep(poll)
		s.lingered += poll
	}
}

// awaitsOutside returns a task that something outside the case may yet wake.
func (s *scheduler) awaitsOutside() *task {
	for _, t := range s.tasks {
		if _, foreign := t.thread.Blocked(); foreign {
			return t
		}
	}
	return nil
}

func (s *scheduler) add(t *task) {
	i, _ := slices.BinarySearchFunc(s.tasks, t.at.Goroutine, func(t *task, id int) int { return t.at.Goroutine - id })
	s.tasks = slices.Insert(s.tasks, i, t)
}

// mix scrambles x, with the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
