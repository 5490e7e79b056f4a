package model

import (
	"bytes"
	"reflect"
	"slices"
)

// firstSweep is how many partners a state must have for settling them to pay.
const firstSweep = 4

// settle moves to the ledger the partners that no state needs for itself. It is costly, so the
// next sweep waits until those that are left have doubled.
func (o *oracle) settle() {
	if len(o.states[0].pairs) < o.nextSweep {
		return
	}
	type ballot struct {
		handle      int
		fingerprint string
	}
	ballotOf := func(q pair) ballot { return ballot{q.handle, string(o.fingerprint(reflect.ValueOf(q.value)))} }
	votes := map[ballot]int{}
	for _, s := range o.states {
		o.eachAlone(s, s.pairs, o.fingerprint(s.whole()), func(q pair) { votes[ballotOf(q)]++ })
	}
	agreed := map[int]bool{}
	for _, q := range o.states[0].pairs {
		if votes[ballotOf(q)] == len(o.states) {
			agreed[q.handle], o.ledger.settled[q.handle], o.ledger.owners[q.key()] = true, q, q.handle
		}
	}
	for _, s := range o.states {
		rest := slices.DeleteFunc(s.pairs, func(q pair) bool { return agreed[q.handle] })
		s.pairing = pairing{ledger: &o.ledger, pairs: slices.Clone(rest)} // spare capacity would be copied too
	}
	o.nextSweep = 2*len(o.states[0].pairs) + firstSweep
}

// eachAlone visits those of pairs, a stretch of the pairs of s, whose partners share no memory with
// the rest of s. Sharing shows in its fingerprint, joined, so copies in their place would change that.
func (o *oracle) eachAlone(s *state, pairs []pair, joined []byte, visit func(pair)) {
	originals, copied := slices.Clone(pairs), false
	for i, q := range pairs {
		if !q.isFlat() {
			pairs[i], copied = o.ledger.copyOf(q), true
		}
	}
	alone := !copied || bytes.Equal(joined, o.fingerprint(s.whole()))
	copy(pairs, originals)
	if half := len(pairs) / 2; alone {
		for _, q := range pairs {
			visit(q)
		}
	} else if half > 0 {
		o.eachAlone(s, pairs[:half], joined, visit)
		o.eachAlone(s, pairs[half:], joined, visit)
	}
}

func (o *oracle) fingerprint(v reflect.Value) []byte {
	text, _ := o.copier.Fingerprint(nil, v)
	return text
}
