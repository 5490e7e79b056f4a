package stall

import (
	"reflect"
	"runtime"
	"slices"
	"time"
)

// A Token identifies a worker by its address. The zero value is ready to use.
type Token struct {
	nextProof time.Time // before this, Deadlocked does not stop the world again
}

// Mark calls f in a frame by which [Look] recognises the goroutine as token's.
//
//go:noinline
func Mark(token *Token, f func()) {
	f()
	runtime.KeepAlive(token) // a dump shows only live arguments reliably
}

// A Frame is one call on a stack.
type Frame struct {
	Function, File string
	Line           int
}

// A Goroutine is one entry of a dump.
type Goroutine struct {
	ID        int
	State     string  // as the runtime words it, such as "chan receive"
	Frames    []Frame // innermost first
	CreatedBy Frame

	bubble int       // of package synctest, or zero
	parent int       // zero if unknown
	tokens []uintptr // of the Mark frames
}

// A Snapshot holds all goroutines at one instant.
type Snapshot struct {
	tokens []*Token
	busy   []Goroutine // by token; zero where no goroutine bears it
	all    []Goroutine // the caller of Look comes first
}

// Look stops the world briefly to take a snapshot. Busy lists the workers that
// are now inside user code.
func Look(busy []*Token) Snapshot {
	s := Snapshot{tokens: slices.Clone(busy), busy: make([]Goroutine, len(busy)), all: parseStacks(dumpStacks())}
	bearer := map[uintptr]Goroutine{}
	for _, g := range s.all {
		for _, token := range g.tokens {
			bearer[token] = g
		}
	}
	for i, token := range s.tokens {
		s.busy[i] = bearer[reflect.ValueOf(token).Pointer()]
	}
	return s
}

// Stack returns the state and the frames, innermost first, of busy[i]. Both
// are empty if that worker was not inside [Mark].
func (s Snapshot) Stack(i int) (state string, frames []Frame) {
	return s.busy[i].State, s.busy[i].Frames
}

// Blocked reports whether every busy worker is parked on a lock, channel,
// select, condition or wait group. That proves nothing: a timer may wake it.
func (s Snapshot) Blocked() bool {
	return len(s.busy) > 0 && !slices.ContainsFunc(s.busy, func(g Goroutine) bool { return !parked(g.State) })
}

// Locked reports whether every busy worker is parked on a mutex.
func (s Snapshot) Locked() bool {
	return len(s.busy) > 0 && !slices.ContainsFunc(s.busy, func(g Goroutine) bool { return !hasPrefix(g.State, "sync.Mutex", "sync.RWMutex") })
}

// SleepsInBubble reports whether a goroutine sleeps on the virtual time of a busy worker's bubble.
func (s Snapshot) SleepsInBubble() bool {
	return slices.ContainsFunc(s.all, func(g Goroutine) bool {
		return g.State == "sleep" && slices.ContainsFunc(s.busy, func(w Goroutine) bool { return w.bubble == g.bubble })
	})
}

const maxOthers = 8

// Others returns a few parked goroutines that may share in the hang: first
// those that descend from a busy worker, then the newest of those whose
// creator has exited.
func (s Snapshot) Others() []Goroutine {
	parents := s.parents()
	busy := map[int]bool{}
	for _, g := range s.busy {
		busy[g.ID] = g.ID != 0
	}
	var descendants, orphans []Goroutine
	for _, g := range s.all {
		if len(s.busy) > 0 && g.bubble != s.busy[0].bubble {
			continue
		}
		if busy[g.ID] || !parked(g.State) || len(g.tokens) > 0 || g.onlyHegel() || g.inTesting() {
			continue
		}
		line := ancestors(parents, g.ID)
		if slices.ContainsFunc(line, func(id int) bool { return busy[id] }) {
			descendants = append(descendants, g)
		} else if _, alive := parents[g.parent]; !alive && g.parent != 0 {
			orphans = append(orphans, g)
		}
	}
	newestFirst := func(a, b Goroutine) int { return b.ID - a.ID }
	slices.SortFunc(descendants, newestFirst)
	slices.SortFunc(orphans, newestFirst)
	others := append(descendants, orphans...)
	return others[:min(len(others), maxOthers)]
}

// parents maps each goroutine to its creator.
func (s Snapshot) parents() map[int]int {
	parents := make(map[int]int, len(s.all))
	for _, g := range s.all {
		parents[g.ID] = g.parent
	}
	return parents
}

// ancestors lists the creators of a goroutine, up to the first that has exited.
func ancestors(parents map[int]int, id int) []int {
	var line []int
	for id = parents[id]; id != 0; id = parents[id] {
		line = append(line, id)
	}
	return line
}
