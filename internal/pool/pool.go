// Package pool holds the values that rules leave for later rules.
package pool

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// A Pool is the untyped inside of a hegel.Pool.
//
// During a round its entries do not change, so workers read them without a lock. Each may take
// only from its own share, and what they add or take is settled at the join.
type Pool struct {
	home    *Home  // nil if the pool is not a field of a machine
	handles bool   // its values are told apart by identity, and named in traces
	label   uint32 // of its Picks
	entries []Entry
	index   map[int64]int   // positions by ID, once the pool is large
	members map[*Handle]int // how often each handle is among the entries, likewise
	added   int             // counts values added while it has no home
}

// An Entry is a pooled value.
type Entry struct {
	Value  any
	Name   int32 // 1 is v1
	id     int64
	handle *Handle
}

// Len returns the number of values.
func (p *Pool) Len() int { return len(p.entries) }

// At returns entry i.
func (p *Pool) At(i int) Entry { return p.entries[i] }

// Entries returns a copy of the entries.
func (p *Pool) Entries() []Entry { return slices.Clone(p.entries) }

// ID returns the stable name of entry i.
func (p *Pool) ID(i int) int64 { return p.entries[i].id }

// Find returns the position of the entry with the given ID, or -1.
func (p *Pool) Find(id int64) int {
	if p.index == nil {
		return slices.IndexFunc(p.entries, func(e Entry) bool { return e.id == id })
	}
	if i, ok := p.index[id]; ok {
		return i
	}
	return -1
}

// Add pools v: at once or, during a round, at the join.
func (p *Pool) Add(v any) {
	switch h := p.home; {
	case h == nil:
		p.insert(Entry{Value: v, id: engine.PoolID(0, p.added)})
		p.added++
	case h.inRound:
		h.late.add(&lateEntry{pool: p, value: v, at: h.runner.Clock(), goroutine: goroutineID()})
	default:
		h.addByHand(p, v, h.runner.Main().Serial())
	}
}

const large = 64

func (p *Pool) insert(e Entry) {
	p.entries = append(p.entries, e)
	from := len(p.entries) - 1
	if p.index == nil {
		if len(p.entries) <= large {
			return
		}
		p.index, p.members, from = map[int64]int{}, map[*Handle]int{}, 0
	}
	for i, e := range p.entries[from:] {
		p.index[e.id] = from + i
		p.members[e.handle]++
	}
}

func (p *Pool) remove(i int) {
	if p.index == nil {
		p.entries = slices.Delete(p.entries, i, i+1)
		return
	}
	gone, last := p.entries[i], len(p.entries)-1
	p.entries[i] = p.entries[last] // order gives way to constant time
	p.index[p.entries[i].id] = i
	p.entries = p.entries[:last]
	delete(p.index, gone.id)
	p.members[gone.handle]--
}

// restore undoes the latest remove, which took e from position i.
func (p *Pool) restore(i int, e Entry) {
	if p.index == nil {
		p.entries = slices.Insert(p.entries, i, e)
		return
	}
	p.insert(e)
	last := len(p.entries) - 1
	p.entries[i], p.entries[last] = e, p.entries[i]
	p.index[p.entries[last].id], p.index[e.id] = last, i
}

func (p *Pool) holds(h *Handle) bool {
	if p.members != nil {
		return p.members[h] > 0
	}
	for i := range p.entries {
		if p.entries[i].handle == h {
			return true
		}
	}
	return false
}

// Draw chooses a value for w, and removes it if take is set. If there is none it rejects the call.
func (p *Pool) Draw(w *engine.Worker, take bool) Entry {
	if w.Index() > 0 {
		return p.drawInRound(w, take)
	}
	if len(p.entries) == 0 {
		w.Reject()
	}
	i := w.Pick(p, p.label)
	e := p.entries[i]
	if take {
		if p.remove(i); p.home != nil && p.home.tentative {
			p.home.undo = append(p.home.undo, removal{p, i, e})
		}
	}
	return e
}

func (p *Pool) drawInRound(w *engine.Worker, take bool) Entry {
	if p.home == nil {
		w.Misuse("a Pool used in a concurrent run must be a field of the machine, or of a struct within it")
	}
	offer := share{p, 0, 1}
	if take {
		offer.rank, offer.of = w.Share()
	}
	if n := offer.Len(); n > 0 {
		taken, first := &p.home.taken[w.Index()], w.Pick(offer, p.label)
		for k := range n {
			e := p.entries[offer.position((first+k)%n)]
			if !slices.Contains(*taken, claim{p, e.id}) {
				if take {
					*taken = append(*taken, claim{p, e.id})
				}
				return e
			}
		}
	}
	w.Reject()
	return Entry{}
}

// A share is every nth entry of a pool.
type share struct {
	pool     *Pool
	rank, of int
}

func (s share) position(i int) int { return s.rank + i*s.of }
func (s share) Len() int           { return (s.pool.Len() - s.rank + s.of - 1) / s.of }
func (s share) ID(i int) int64     { return s.pool.ID(s.position(i)) }

func (s share) Find(id int64) int {
	if i := s.pool.Find(id); i >= 0 && i%s.of == s.rank {
		return i / s.of
	}
	return -1
}
