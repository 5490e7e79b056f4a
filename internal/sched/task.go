package sched

import (
	"runtime"
	"slices"
	"unsafe"
)

// Values of task.nextChild that are not a goroutine's number.
const (
	unnamed = -1 - iota
	heir
)

const running = "running"

// A task is the scheduler's view of a managed goroutine. The runtime calls its
// exported methods on that goroutine; they ask for a pause by returning true.
type task struct {
	s      *scheduler
	thread thread
	heir   thread // takes over when thread ends
	at     Position
	place  string
	origin Origin

	ended, asleep, joining bool
	awaited                hold    // the lock that it waits for, if any
	theMap                 uintptr // the map that it is about to use, if any
	writes                 bool

	quiet    bool
	quietRun int // points since it fell quiet

	nextChild int
	priority  int // for PCT; zero until drawn

	// What has been decided at this position.
	picked, shuffled bool
	order            int
}

func (t *task) enabled() bool {
	return !t.ended && !t.asleep && t.thread.Ready() && (t.awaited.lock == nil || t.s.grants(t.awaited))
}

func (t *task) waitsOn() string {
	switch reason, _ := t.thread.Blocked(); {
	case t.ended:
		return "ended"
	case t.joining:
		return "the round's end"
	case t.asleep:
		return "sleep"
	case t.awaited.lock != nil:
		return t.awaited.op.String()
	case reason != "":
		return reason
	}
	return running
}

func (t *task) access(write bool) Access { return Access{t.at.Goroutine, t.at.Call, t.place, write} }

func (t *task) moveTo(call, point int) {
	t.at.Call, t.at.Point, t.picked, t.shuffled = call, point, false, false
}

func (t *task) beginCall() (pause bool) {
	t.moveTo(t.at.Call+1, -1)
	t.s.waited = 0
	t.s.result.Calls++
	return t.Point("", true, 0)
}

// Point is a scheduling point, before a use of theMap if that is not zero.
func (t *task) Point(place string, write bool, theMap uintptr) (pause bool) {
	if t.quiet {
		return t.quietPoint(place)
	}
	s := t.s
	t.moveTo(t.at.Call, t.at.Point+1)
	t.place, t.theMap, t.writes = place, theMap, write
	s.draws, s.orders = 0, 0
	if place != "" {
		t.countPoint()
	}

	// Only the line's last digits count, as paths differ between machines.
	trace := s.result.Trace ^ uint64(t.at.Goroutine+1)<<32
	if n := len(place); n > 2 {
		trace ^= uint64(place[n-3])<<16 | uint64(place[n-2])<<8 | uint64(place[n-1])
	}
	s.result.Trace = mix(trace)

	if theMap != 0 && t.races() || s.spend(write) {
		return true
	}
	s.advanceEarly(t)
	if s.undecided = s.timerDue(); s.undecided || s.preempt(t) {
		return true
	}
	t.theMap = 0
	return false
}

func (t *task) countPoint() {
	if t.at.Goroutine != 0 {
		t.s.result.Points++
	}
}

// spend counts a point, and reports whether it was the step's last.
func (s *scheduler) spend(write bool) bool {
	s.points++
	s.pointsLeft--
	if !s.config.ExactClock || s.points-s.stepBegan > exactPoints {
		s.pass(s.points, write)
	}
	return s.pointsLeft <= 0
}

// races reports whether another task has paused just before a use of t's map that
// conflicts with t's. Nothing can order the two, so this is a proof.
func (t *task) races() bool {
	for _, other := range t.s.tasks {
		if other != t && other.theMap == t.theMap && (other.writes || t.writes) {
			t.s.result.Verdict = MapRace
			t.s.result.Race = [2]Access{other.access(other.writes), t.access(t.writes)}
			return true
		}
	}
	return false
}

// Yield is runtime.Gosched.
func (t *task) Yield() (pause bool) {
	if t.quiet {
		t.quietPoint(t.place)
	} else {
		t.s.spend(false)
	}
	return true
}

// Spawn is a go statement. It returns the new goroutine's task.
func (t *task) Spawn(child any) any {
	id := t.nextChild
	t.nextChild = unnamed
	if id == heir {
		t.heir = child.(thread)
		return t
	}
	spawned := &task{s: t.s, thread: child.(thread), nextChild: unnamed}
	switch {
	case id != unnamed:
	case t.quiet:
		id, spawned.origin.Place, spawned.quiet = firstBackstage+t.s.backstage, t.place, true
		t.s.backstage++
	default:
		id, spawned.origin = FirstStarted+t.s.started, Origin{t.place, t == t.s.controllerTask}
		t.s.started++
	}
	spawned.at.Goroutine = id
	t.s.add(spawned)
	return spawned
}

// Exit is the goroutine's end.
func (t *task) Exit() {
	s := t.s
	if t.heir != nil {
		t.thread, t.heir, s.next = t.heir, nil, t
		return
	}
	t.ended = true
	i := slices.Index(s.tasks, t)
	s.tasks = slices.Delete(s.tasks, i, i+1)
	if t.at.Goroutine == 0 {
		s.mainEnded, s.pointsLeft = true, lastPoints
	}
}

// Panic is what would have ended the process.
func (t *task) Panic(value any) {
	stack := make([]uintptr, 64)
	t.s.result.Verdict = Panicked
	t.s.result.Panic = Panic{t.at.Goroutine, value, stack[:runtime.Callers(3, stack)]}
}

// Order returns the next number that orders a select's cases or a map's keys.
func (t *task) Order() uint64 {
	s := t.s
	if t.quiet {
		return s.quietRandom()
	}
	if !t.shuffled {
		t.shuffled, t.order = true, s.strategy.shuffle(t)
		if t.order != 0 {
			s.record(Shuffle, t, t.order)
		}
	}
	s.orders++
	// A fixed order for ever would starve a select's later cases.
	if t.order == 0 && uint64(t.at.Point)+s.orders < timeSlice {
		return 0
	}
	return mix(mix(uint64(t.order)<<32^uint64(t.at.Point)) + s.orders)
}

// Random returns a random number. The sequence restarts at each point, so that
// what uninstrumented code draws does not shift what the system gets.
func (t *task) Random() uint64 {
	s := t.s
	if t.quiet {
		return s.quietRandom()
	}
	if !s.seeded {
		s.seeded, s.seed = true, s.strategy.reseed()
		if s.seed != 0 {
			s.result.Schedule[0] = append(s.result.Schedule[0], Decision{Kind: Reseed, Value: s.seed})
		}
	}
	s.draws++
	return mix(mix(uint64(s.seed)<<32^s.points) + s.draws)
}

// PoolPut is sync.Pool's Put. A case's pools are its own, and are stacks.
func (t *task) PoolPut(pool unsafe.Pointer, value any) {
	if t.s.pools == nil {
		t.s.pools = map[unsafe.Pointer][]any{}
	}
	t.s.pools[pool] = append(t.s.pools[pool], value)
}

// PoolGet is sync.Pool's Get, without New.
func (t *task) PoolGet(pool unsafe.Pointer) (value any) {
	if values := t.s.pools[pool]; len(values) > 0 {
		value, t.s.pools[pool] = values[len(values)-1], values[:len(values)-1]
	}
	return value
}
