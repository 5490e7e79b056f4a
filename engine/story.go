package engine

import "github.com/hegel/hegel/internal/sched"

// An Actor is a goroutine of a scheduled case.
type Actor struct {
	Worker  int    // of a round, from 0; otherwise -1
	Started int    // from 1, in the order in which the system started them; otherwise 0
	Serial  uint32 // of the call that it is making, or 0
}

// A Story is how a scheduled case went.
type Story struct {
	Turns []Turn
	Clock *sched.Clock // if the case has used one that it may take for the real one
	Dated bool         // its schedule said when that starts
}

// A Turn is a stretch in which one goroutine ran.
type Turn struct {
	Actor
	Calls   []uint32 // in which it ran
	Ending  bool     // it went on to the end of the case
	Resumed bool     // the first had begun in an earlier turn
	// Why it stopped is as in [sched.Switch], or "paused" between two calls.
	Why, Place string
	Origin     sched.Origin // in the first turn of a goroutine that the system started
	Early      []sched.EarlyTimer
}

// A Wait is a goroutine that cannot go on.
type Wait struct {
	Actor
	On, Place, StartedAt string
	Holders              []Access // of the lock that it awaits
}

// An Access is a goroutine's use of a map, or its taking of a lock.
type Access struct {
	Actor
	Place string
	Write bool
}

func actorAt(calls []Invocation, goroutine, call int) Actor {
	a := Actor{Worker: -1}
	if goroutine >= sched.FirstStarted {
		a.Started = goroutine - sched.FirstStarted + 1
	}
	for c, at := range positions(calls) {
		if at.Goroutine != goroutine {
			continue
		}
		if c.Concurrent {
			a.Worker = int(c.Worker)
		}
		if at.Call == call {
			a.Serial = c.Serial
		}
	}
	return a
}

func (r *Runner) access(step int, a sched.Access) Access {
	return Access{actorAt(r.callsOf(step), a.Goroutine, a.Call), a.Place, a.Write}
}

func (r *Runner) waits(step int, theirs []sched.Wait) (waits []Wait) {
	for _, w := range theirs {
		if sched.Backstage(w.Goroutine) {
			continue
		}
		wait := Wait{Actor: actorAt(r.callsOf(step), w.Goroutine, w.Call), On: w.On, Place: w.Place, StartedAt: w.Started}
		for _, h := range w.Holders {
			wait.Holders = append(wait.Holders, r.access(step, h))
		}
		waits = append(waits, wait)
	}
	return waits
}

func (r *Runner) mapRace(step int, race [2]sched.Access) *Failure {
	accesses := []Access{r.access(step, race[0]), r.access(step, race[1])}
	return &Failure{Cause: MapRace, Serial: accesses[1].Serial, Accesses: accesses}
}

// lastCallOf returns the serial number of the call that a goroutine is in, or 0.
func (r *Runner) lastCallOf(step, goroutine int) uint32 {
	for c, at := range positions(r.callsOf(step)) {
		if at.Goroutine == goroutine && c.Status == Running {
			return c.Serial
		}
	}
	return 0
}

// story turns switches into turns, and leaves out those in which hegel alone was at work.
func (r *Runner) story(switches []sched.Switch) (turns []Turn) {
	var began sched.Position
	firstStep, begun := 0, map[uint32]bool{}
	introduced, over := map[int]bool{}, map[uint32]bool{}
	for _, s := range switches {
		from := s.From
		turn := Turn{Actor: actorAt(r.callsOf(s.Step), from.Goroutine, from.Call), Why: s.Why, Place: s.Stopped, Early: s.Early}
		if turn.Started > 0 && !introduced[turn.Started] {
			turn.Origin, introduced[turn.Started] = s.Origin, true
		}
		betweenCalls := turn.Worker >= 0 && from.Point == 0 && s.Why == "preempted"
		if betweenCalls {
			turn.Why, turn.Place = "paused", ""
			from.Call--
		}
		for step := firstStep; step <= s.Step; step++ {
			for c, at := range positions(r.callsOf(step)) {
				if at.Goroutine == from.Goroutine && began.Call <= at.Call && at.Call <= from.Call && c.Status >= Running && !over[c.Serial] {
					turn.Calls = append(turn.Calls, c.Serial)
				}
			}
		}
		if n := len(turn.Calls); n > 0 {
			turn.Resumed = begun[turn.Calls[0]]
			begun[turn.Calls[n-1]] = true
			over[turn.Calls[n-1]] = s.Why == "paused" && turn.Worker < 0
		}
		turn.Ending = from.Goroutine == 0 && s.Step > 0 && r.callsOf(s.Step) == nil && from.Point > 0
		idle := len(turn.Calls) == 0 && !turn.Ending && turn.Started == 0 && s.Early == nil &&
			(turn.Worker >= 0 || s.Why == "the round's end" || s.Why == "ended" || s.Why == "paused")
		if !idle && !sched.Backstage(from.Goroutine) {
			turns = append(turns, turn)
		}
		began, firstStep = s.To, s.Step
	}
	return turns
}
