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
	index   map[int64]int // positions by ID, once the pool is large
	added   int           // counts values added while it has no home
}

// An Entry is a pooled value.
type Entry struct {
	Value any
	Name  int32 // 1 is v1
	id    int64
}

// Len returns the number of values.
func (p *Pool) Len() int { return len(p.entries) }

// At returns entry i.
func (p *Pool) At(i int) Entry { return p.entries[i] }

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
	if p.index != nil {
		p.index[e.id] = len(p.entries) - 1
	} else if len(p.entries) > large {
		p.index = make(map[int64]int, 2*large)
		for i, e := range p.entries {
			p.index[e.id] = i
		}
	}
}

func (p *Pool) remove(i int) {
	gone, last := p.entries[i], len(p.entries)-1
	if p.handles {
		p.home.handles[Key(gone.Value)].pooled--
	}
	if p.index == nil {
		p.entries = slices.Delete(p.entries, i, i+1)
		return
	}
	p.entries[i] = p.entries[last] // order gives way to constant time
	p.index[p.entries[i].id] = i
	p.entries = p.entries[:last]
	delete(p.index, gone.id)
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
		p.remove(i)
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
