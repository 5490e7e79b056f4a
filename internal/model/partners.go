package model

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/pool"
	"github.com/hegel/hegel/internal/registry"
)

// A ledger numbers the handles that the system has shown in this case.
type ledger struct {
	*registry.Registry
	numbers map[any]int
	handles []any
	// settled holds the partners on which all states agree, and that share no memory with any.
	// Copies of a state are spared them, so their cost does not grow with the length of the case.
	settled map[int]pair
	owners  map[partner]int // of those in settled
	copier  *deep.Copier
}

func newLedger(r *registry.Registry, copier *deep.Copier) ledger {
	return ledger{Registry: r, numbers: map[any]int{}, settled: map[int]pair{}, owners: map[partner]int{}, copier: copier}
}

func (l *ledger) reset() {
	if len(l.handles) > 0 {
		clear(l.numbers)
		clear(l.settled)
		clear(l.owners)
		clear(l.handles)
		l.handles = l.handles[:0]
	}
}

func (l *ledger) number(handle any) int {
	key := pool.Key(handle)
	n, ok := l.numbers[key]
	if !ok {
		n = len(l.handles)
		l.numbers[key], l.handles = n, append(l.handles, handle)
	}
	return n
}

// A partner is the specification's value for a handle of some pool.
type partner struct {
	pool  int
	value any
}

func (q partner) key() partner { return partner{q.pool, pool.Key(q.value)} }
func (q partner) isFlat() bool { return q.value == nil || deep.Flat(reflect.TypeOf(q.value)) }

// A pair joins a handle, by its number, to its partner.
type pair struct {
	handle int
	partner
}

// copyOf returns p with a deep copy of its partner.
func (l *ledger) copyOf(p pair) pair {
	p.value = l.copier.Clone(reflect.ValueOf(p.value)).Interface()
	return p
}

// A pairing is the partners of one state of the specification. It implements compare.Handles.
type pairing struct {
	*ledger
	pairs []pair          // by handle; they come before those that are settled
	index map[partner]int // their handles, once they have been searched often
	scans int
}

func (p *pairing) Is(t reflect.Type) bool { return p.PoolOf(t) >= 0 }

// Match accepts a known handle with its partner, and pairs a new handle with a new partner.
func (p *pairing) Match(got, want reflect.Value) bool {
	if got.IsZero() {
		// A model that numbers its handles from 0 may say "none" with -1.
		return !want.IsValid() || want.IsZero() || want.Type() != got.Type() && want.CanInt() && want.Int() < 0
	}
	if !want.IsValid() || want.IsZero() && (want.Type() == got.Type() || !want.CanInt() && !want.CanUint()) {
		return false
	}
	theirs := partner{p.PoolOf(got.Type()), want.Interface()}
	n := p.number(got.Interface())
	if known, ok := p.of(n); ok {
		return pool.Key(known) == pool.Key(theirs.value)
	}
	if p.owner(theirs) >= 0 {
		return false
	}
	p.pair(pair{n, theirs})
	return true
}

func (p *pairing) find(handle int) (int, bool) {
	return slices.BinarySearchFunc(p.pairs, handle, func(q pair, handle int) int { return cmp.Compare(q.handle, handle) })
}

// of returns the partner of a handle. One that is settled and can change becomes this state's own.
func (p *pairing) of(handle int) (theirs any, ok bool) {
	if i, ok := p.find(handle); ok {
		return p.pairs[i].value, true
	}
	q, ok := p.settled[handle]
	if !q.isFlat() {
		q = p.copyOf(q)
		p.pair(q)
	}
	return q.value, ok
}

func (p *pairing) pair(q pair) {
	if i, known := p.find(q.handle); known {
		p.pairs[i] = q
	} else {
		p.pairs = slices.Insert(p.pairs, i, q)
	}
	if p.index != nil {
		p.index[q.key()] = q.handle
	}
}

// owner returns the number of the handle whose partner is theirs, or -1.
func (p *pairing) owner(theirs partner) int {
	key := theirs.key()
	if n, ok := p.owners[key]; ok {
		return n
	}
	if p.scans++; p.scans == 32 {
		p.index = map[partner]int{}
		for _, q := range p.pairs {
			p.index[q.key()] = q.handle
		}
	}
	if p.index == nil {
		if i := slices.IndexFunc(p.pairs, func(q pair) bool { return q.key() == key }); i >= 0 {
			return p.pairs[i].handle
		}
	} else if n, ok := p.index[key]; ok {
		return n
	}
	return -1
}
