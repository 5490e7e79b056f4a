package sched

import (
	"cmp"
	"sync"
	"time"
)

// stallTime is how long a goroutine may run, or wait in a way that the scheduler
// cannot see, without reaching a point.
const stallTime = time.Second

// Available reports whether this binary was built by go tool hegel test.
func Available() bool { return attach != nil }

// Config says how to run one case.
type Config struct {
	// Strategy and Seed make the decisions. The strategy Replay takes them from
	// Schedule.
	Strategy Strategy
	Seed     uint64
	Schedule Schedule

	// Story asks for Result.Story.
	Story bool
	// MaxPoints bounds the points of one step. Zero means ten million.
	MaxPoints int
	// MaxWait bounds the time on the case's clock for which all goroutines wait, with no call
	// beginning. Zero means no bound.
	MaxWait time.Duration
	// ExactClock moves the clock only when every goroutine waits, as package synctest does.
	ExactClock bool
	// Start, in Unix nanoseconds, sets a clock that is not exact. Zero means the present or, if that
	// is little later or there is Patience, the latest time that a case has read.
	Start int64
	// Patience is real time to spend, before skipping to a timer and again before
	// declaring a deadlock, awaiting an outside goroutine that the case reached
	// through memory alone, such as one that polls a queue. Set it, to 100 ms say,
	// for the one replay that confirms a failure.
	Patience time.Duration
	// Timeout bounds the wait for an uncontrolled case to end. Zero means 30 seconds.
	Timeout time.Duration
}

// Run runs main as a case, and returns when it has ended or cannot go on. The
// calling goroutine makes the decisions meanwhile.
func Run(config Config, main func(*Goroutine)) Result {
	if !Available() {
		return Result{Verdict: Uncontrolled, Reason: "the test was not built by go tool hegel test"}
	}
	if config.Patience > 0 {
		reviveLatest()
	}
	s := newScheduler(config)
	self, ok := attach(s.controllerTask).(controller)
	if !ok {
		return Result{Verdict: Uncontrolled, Reason: "it runs in a synctest bubble or in another case"}
	}
	s.controller = self
	watchdog := watch(self)
	g := &Goroutine{}
	s.controllerTask.nextChild = 0
	self.Hooked(func() { g.start(main) })
	s.run()
	watchdog.Stop()
	s.finish()
	if s.result.Verdict == Uncontrolled {
		reviveLatest()
		s.result.Abandoned = !g.await(cmp.Or(config.Timeout, 30*time.Second))
	}
	return s.result
}

func watch(c controller) *time.Timer {
	return time.AfterFunc(stallTime, func() {
		if c.Watch() {
			watch(c)
		}
	})
}

// A Goroutine is a case's main goroutine or one of a round's workers. Only that
// goroutine may call its methods. They keep working once a case is uncontrolled.
type Goroutine struct {
	running sync.WaitGroup
}

// Step begins the next step, and with it the next list of the Schedule. It is for
// the main goroutine, between rounds.
func (g *Goroutine) Step() {
	if t, ok := enter().(*task); ok {
		t.s.beginStep()
		t.thread.Leave(false)
	}
}

// Follow adds d to the decisions of the present step, under the strategy Replay.
func (g *Goroutine) Follow(d Decision) {
	if t, ok := enter().(*task); ok {
		if r, ok := t.s.strategy.(*replay); ok {
			r.follow(d)
		}
		t.thread.Leave(false)
	}
}

// Call begins the goroutine's next call. Decisions are placed by call, so that
// they survive changes to other calls. It is a scheduling point: take the call's
// starting time after it.
func (g *Goroutine) Call() {
	if t, ok := enter().(*task); ok {
		t.thread.Leave(t.beginCall())
	}
}

// Now reads a logical clock that rises with each reading. It is zero once a case
// is uncontrolled.
func (g *Goroutine) Now() (now int64) {
	if t, ok := enter().(*task); ok {
		t.s.readings++
		now = t.s.readings
		t.thread.Leave(false)
	}
	return now
}

// Round runs the workers as goroutines 1, 2 and so on, and returns when all have
// ended. It is for the main goroutine, at most once in a step.
func (g *Goroutine) Round(workers []func(*Goroutine)) {
	if t, ok := enter().(*task); ok {
		t.s.strategy.beginRound()
		t.thread.Leave(false)
	}
	goroutines := make([]Goroutine, len(workers))
	for i, worker := range workers {
		nameNextChild(i + 1)
		goroutines[i].start(worker)
	}
	setJoining(true)
	for i := range goroutines {
		goroutines[i].running.Wait()
	}
	setJoining(false)
}

// Continue runs f as this same Goroutine once the caller has ended, with no switch
// in between. It is for a deferred function during runtime.Goexit. The caller
// must not wait for f.
func (g *Goroutine) Continue(f func(*Goroutine)) {
	nameNextChild(heir)
	g.start(f)
}

func (g *Goroutine) start(f func(*Goroutine)) {
	g.running.Add(1)
	go func() {
		defer g.running.Done()
		f(g)
	}()
}

// await reports whether the goroutine ends in time.
func (g *Goroutine) await(timeout time.Duration) bool {
	ended := make(chan struct{})
	go func() {
		g.running.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return true
	case <-time.After(timeout):
		return false
	}
}

func nameNextChild(id int) {
	if t, ok := enter().(*task); ok {
		t.nextChild = id
		t.thread.Leave(false)
	}
}

func setJoining(joining bool) {
	if t, ok := enter().(*task); ok {
		t.joining = joining
		t.thread.Leave(false)
	}
}
