package model

import (
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/instance"
	"github.com/hegel/hegel/internal/pool"
	"github.com/hegel/hegel/internal/registry"
)

// A ledger numbers the handles that the system has shown in this case.
type ledger struct {
	numbers map[any]int
	handles []any
}

func (l *ledger) reset() {
	clear(l.numbers)
	clear(l.handles)
	l.handles = l.handles[:0]
}

func (l *ledger) number(handle any) int {
	key := pool.Key(handle)
	n, ok := l.numbers[key]
	if !ok {
		if l.numbers == nil {
			l.numbers = map[any]int{}
		}
		n = len(l.handles)
		l.numbers[key], l.handles = n, append(l.handles, handle)
	}
	return n
}

// A partner is the specification's value for one of the system's handles.
type partner struct {
	Pool  int // its number plus one; zero if the handle has no partner
	Value any
}

// A pairing is the partners of one state of the specification, by ledger number.
// It implements compare.Handles.
type pairing struct {
	*registry.Registry
	ledger   *ledger
	partners []partner
	owners   map[partner]int // the reverse of partners, built when they are many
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
	theirs := partner{p.PoolOf(got.Type()) + 1, want.Interface()}
	n := p.ledger.number(got.Interface())
	if known, ok := p.of(n); ok {
		return pool.Key(known) == pool.Key(theirs.Value)
	}
	if p.owner(theirs) >= 0 {
		return false
	}
	p.pair(n, theirs)
	return true
}

func (p *pairing) of(n int) (any, bool) {
	if n >= len(p.partners) {
		return nil, false
	}
	return p.partners[n].Value, p.partners[n].Pool != 0
}

func (p *pairing) pair(n int, theirs partner) {
	for len(p.partners) <= n {
		p.partners = append(p.partners, partner{})
	}
	p.partners[n] = theirs
	if p.owners != nil {
		p.owners[theirs.key()] = n
	}
}

func (q partner) key() partner { return partner{q.Pool, pool.Key(q.Value)} }

// owner returns the number of the handle whose partner is theirs, or -1.
func (p *pairing) owner(theirs partner) int {
	key := theirs.key()
	if len(p.partners) < 64 {
		return slices.IndexFunc(p.partners, func(q partner) bool { return q.key() == key })
	}
	if p.owners == nil {
		p.owners = map[partner]int{}
		for n, q := range p.partners {
			p.owners[q.key()] = n
		}
	}
	if n, ok := p.owners[key]; ok {
		return n
	}
	return -1
}

// translate stores in dst what the specification calls src, a value of the system's that dst may
// keep. A handle with no partner stands for itself; translate reports whether there was none such.
func (p *pairing) translate(dst, src reflect.Value) (paired bool) {
	if p.Is(src.Type()) {
		if src.IsZero() {
			dst.SetZero()
			return true
		}
		if theirs, ok := p.of(p.ledger.number(src.Interface())); ok && (theirs == nil || reflect.TypeOf(theirs).AssignableTo(dst.Type())) {
			instance.SetAny(dst, theirs)
			return true
		}
		if dst.SetZero(); src.Type().AssignableTo(dst.Type()) {
			dst.Set(src)
		}
		return false
	}
	if len(p.Pools) == 0 || !p.HoldsHandles(src.Type()) {
		dst.Set(src)
		return true
	}
	return p.translateParts(dst, src)
}

func (p *pairing) translateParts(dst, src reflect.Value) (paired bool) {
	paired = true
	part := func(dst, src reflect.Value) reflect.Value {
		paired = p.translate(deep.Exposed(dst), deep.Exposed(src)) && paired
		return dst
	}
	t := dst.Type()
	if k := src.Kind(); k != reflect.Struct && k != reflect.Array && src.IsNil() {
		dst.SetZero()
		return true
	}
	switch src.Kind() {
	case reflect.Struct:
		for i := range src.NumField() {
			part(dst.Field(i), src.Field(i))
		}
	case reflect.Pointer:
		dst.Set(part(reflect.New(t.Elem()).Elem(), src.Elem()).Addr())
	case reflect.Map:
		dst.Set(reflect.MakeMap(t))
		for k, v := range src.Seq2() {
			dst.SetMapIndex(part(reflect.New(t.Key()).Elem(), k), part(reflect.New(t.Elem()).Elem(), v))
		}
	default:
		if src.Kind() == reflect.Slice {
			dst.Set(reflect.MakeSlice(t, src.Len(), src.Len()))
		}
		for i := range src.Len() {
			part(dst.Index(i), src.Index(i))
		}
	}
	return paired
}

// translateBack stores in dst the system's value for src, which the model's Gen_ has returned.
func (p *pairing) translateBack(dst, src reflect.Value) bool {
	if i := p.PoolOf(dst.Type()); i >= 0 {
		if n := p.owner(partner{i + 1, src.Interface()}); n >= 0 {
			instance.SetAny(dst, p.ledger.handles[n])
			return true
		}
	}
	if !src.Type().AssignableTo(dst.Type()) {
		return false
	}
	dst.Set(src)
	return true
}
