package linear

import (
	"bytes"
	"hash/maphash"
)

// A memo remembers the states met at each cut. Most hold a handful and are forgotten within a
// microsecond, so the keys lie end to end in memory that is used again.
type memo[S any] struct {
	keyer interface {
		Key(buf []byte, state S) ([]byte, bool)
	}
	capacity int // once full, it learns nothing more; zero is no bound
	text     []byte
	keys     []span
	byHash   map[uint64]span // once keys are many; a collision only costs a merge
}

type span struct{ from, to int }

const fewKeys = 16

var hashSeed = maphash.MakeSeed()

func (m *memo[S]) forget() { m.text, m.keys, m.byHash = m.text[:0], m.keys[:0], nil }

// repeats reports whether state has been met at c before, and remembers it.
func (m *memo[S]) repeats(c cut, state S) bool {
	from := len(m.text)
	text, ok := m.keyer.Key(c.appendKey(m.text), state)
	if !ok {
		return false
	}
	m.text = text[:from]
	key, at := text[from:], span{from, len(text)}
	for _, k := range m.keys {
		if bytes.Equal(text[k.from:k.to], key) {
			return true
		}
	}
	var hash uint64
	if len(m.keys) == fewKeys {
		hash = maphash.Bytes(hashSeed, key)
		if k, ok := m.byHash[hash]; ok && bytes.Equal(text[k.from:k.to], key) {
			return true
		}
	}
	switch {
	case exceeds(len(m.keys)+len(m.byHash)+1, m.capacity):
		return false
	case len(m.keys) < fewKeys:
		m.keys = append(m.keys, at)
	case m.byHash == nil:
		m.byHash = map[uint64]span{hash: at}
	default:
		m.byHash[hash] = at
	}
	m.text = text
	return false
}
