package pool

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/race"
)

// A backlog holds what has been given to Add during a round, until the join.
// It locks out of the race detector's sight, lest the lock hide the system's races.
type backlog struct {
	mu     sync.Mutex
	latest *lateEntry
}

type lateEntry struct {
	pool      *Pool
	value     any
	at        int64
	goroutine uint64
	serial    uint32 // of its call, once that has returned
	earlier   *lateEntry
}

func (b *backlog) lock() {
	race.Hide()
	b.mu.Lock()
	race.Show()
}

func (b *backlog) unlock() {
	race.Hide()
	b.mu.Unlock()
	race.Show()
}

//go:norace
func (b *backlog) add(e *lateEntry) {
	b.lock()
	e.earlier, b.latest = b.latest, e
	b.unlock()
}

// credit gives a call what goroutine has added since its last, and reports whether anything else
// has yet to be credited.
//
//go:norace
func (b *backlog) credit(goroutine uint64, serial uint32) (more bool) {
	b.lock()
	for e := b.latest; e != nil; e = e.earlier {
		if e.serial == 0 && e.goroutine == goroutine {
			e.serial = serial
		}
		more = more || e.serial == 0
	}
	b.unlock()
	return more
}

//go:norace
func (b *backlog) take() (all []lateEntry) {
	b.lock()
	for e := b.latest; e != nil; e = e.earlier {
		all = append(all, *e)
	}
	b.latest = nil
	b.unlock()
	slices.Reverse(all)
	return all
}

// goroutineID is the only way to tell who calls Add, which is given no T. It is never 0.
func goroutineID() uint64 {
	var header [32]byte // "goroutine 7 [running]:"
	id, _ := strconv.ParseUint(string(bytes.Fields(header[:runtime.Stack(header[:], false)])[1]), 10, 64)
	return id
}

// BeginRound freezes the pools.
func (h *Home) BeginRound() {
	for i := range h.pools {
		h.Pool(i)
	}
	h.inRound = true
}

// Returned credits a call of a round, on whose goroutine it runs, with what it has given to Add.
func (h *Home) Returned(serial uint32) {
	if h.late.credit(0, 0) { // asking who we are is slow
		h.late.credit(goroutineID(), serial)
	}
}

// Join settles what the calls of a round took and added.
func (h *Home) Join(round []engine.Invocation) {
	for w, claims := range h.taken {
		for _, c := range claims {
			c.pool.remove(c.pool.Find(c.id))
		}
		h.taken[w] = claims[:0]
	}
	late := h.late.take()
	for i := range late {
		if e := &late[i]; e.serial == 0 { // added by a goroutine of the user's, or by a call that unwound
			running := slices.IndexFunc(round, func(c engine.Invocation) bool { return c.Start <= e.at && e.at <= c.End })
			e.serial = round[max(running, 0)].Serial
		}
	}
	slices.SortStableFunc(late, func(a, b lateEntry) int { return cmp.Compare(a.serial, b.serial) })
	for _, e := range late {
		h.addByHand(e.pool, e.value, e.serial)
	}
	h.inRound = false
}
