package hegel

import (
	"iter"

	"github.com/hegel/hegel/internal/journal"
	"github.com/hegel/hegel/internal/pool"
	"github.com/hegel/hegel/internal/tb"
)

// A Pool is a field of a machine that holds values for later rules. The zero Pool is empty,
// and assigning it empties a pool; do not otherwise copy a pool that is in use.
// Its values are never copied, and traces call them v1, v2 and so on.
//
// If V is a named type, or a pointer to one, the pool works by itself: results of type V join it,
// except zero values and duplicates, and parameters of type V come from it. A rule is not enabled
// while a pool that it needs is empty; a Pre_ can turn down values that are no longer of use.
//
// In a concurrent round, what is added or taken shows only once the round is over,
// and no two workers take the same value.
type Pool[V any] struct {
	_    [0]*V // tells reflection what V is
	pool pool.Pool
}

// Add puts v in the pool.
func (p *Pool[V]) Add(v V) { p.pool.Add(v) }

// Len returns the number of values in the pool.
func (p *Pool[V]) Len() int { return p.pool.Len() }

// All iterates over the values that are in the pool when it starts, in no promised order.
func (p *Pool[V]) All() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, e := range p.pool.Entries() {
			if v, _ := e.Value.(V); !yield(v) {
				return
			}
		}
	}
}

// Draw returns one of the values, and leaves it in the pool. If there is none, it rejects the rule.
func (p *Pool[V]) Draw(t *T) V { return p.draw(t, journal.Picked) }

// Take removes one of the values and returns it. If there is none, it rejects the rule.
func (p *Pool[V]) Take(t *T) V { return p.draw(t, journal.Took) }

func (p *Pool[V]) draw(t *T, how journal.Kind) V {
	e := p.pool.Draw(tb.Worker(t), how == journal.Took)
	note := journal.Of(how, e.Value)
	note.Name = e.Name
	tb.Note(t, note)
	v, _ := e.Value.(V) // a nil interface is V's zero
	return v
}
