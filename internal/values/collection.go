package values

import (
	"fmt"
	"reflect"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

func (c *compiler) slice(t reflect.Type, l tags.Limits) (Filler, error) {
	size, err := takeLength(&l)
	if err != nil {
		return nil, err
	}
	elem := t.Elem()
	if elem.Kind() == reflect.Uint8 && (l.Alphabet != "" || l.IsZero() && c.override(elem) == nil) {
		if err := allow(t, l, "minlen", "maxlen", "alphabet"); err != nil {
			return nil, err
		}
		return bytesFiller(t, l.Alphabet, size)
	}
	fill, err := c.part("[i]", elem, l)
	label, stride, empty := Label(t), elem.Size(), reflect.MakeSlice(t, 0, 0)
	return func(s *engine.Source, at raw.Addr) {
		v := at.Value(t)
		v.SetZero()
		if n, isNil := s.OpenList(size.lo, size.hi, label); n > 0 {
			v.Grow(n) // unlike MakeSlice, allocates no header
			v.SetLen(n)
			v.SetCap(n)
			fillEach(s, fill, raw.OfValue(v.Index(0)), n, stride)
		} else if !isNil {
			v.Set(empty)
		}
		s.Close()
	}, err
}

func (c *compiler) array(t reflect.Type, l tags.Limits) (Filler, error) {
	n, label, stride := t.Len(), Label(t), t.Elem().Size()
	if n > engine.MaxLen {
		return nil, fmt.Errorf("%v has more than %d elements; draw a seed and expand it in the rule", t, engine.MaxLen)
	}
	fill, err := c.part("[i]", t.Elem(), l)
	return func(s *engine.Source, at raw.Addr) {
		s.Reserve(n)
		s.OpenGroup(label)
		fillEach(s, fill, at, n, stride)
		s.Close()
	}, err
}

func fillEach(s *engine.Source, fill Filler, first raw.Addr, n int, stride uintptr) {
	for i := range uintptr(n) {
		fill(s, first.Add(i*stride))
	}
}

func (c *compiler) mapOf(t reflect.Type, l tags.Limits) (Filler, error) {
	size, err := takeLength(&l)
	if err != nil {
		return nil, err
	}
	if most := keySpace(t.Key()); size.lo > most {
		return nil, fmt.Errorf("minlen=%d, but %v has only %d values; lower it", size.lo, t.Key(), most)
	}
	fillKey, err := c.part("[key]", t.Key(), tags.Limits{})
	if err != nil {
		return nil, err
	}
	fillElem, err := c.part("[k]", t.Elem(), l)
	label := Label(t)
	return func(s *engine.Source, at raw.Addr) {
		m := reflect.Zero(t)
		if n, isNil := s.OpenList(size.lo, size.hi, label); !isNil {
			m = reflect.MakeMapWithSize(t, n)
			key, elem := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			entries(s, n, size.lo, label, func() bool {
				fillKey(s, raw.OfValue(key))
				return key.Equal(key) && !m.MapIndex(key).IsValid() // no lookup would find a NaN
			}, func(keep bool) {
				if fillElem(s, raw.OfValue(elem)); keep {
					m.SetMapIndex(key, elem)
				}
			})
		}
		s.Close()
		at.Value(t).Set(m)
	}, err
}

// keySpace bounds the number of values of t, where that is below the longest map.
func keySpace(t reflect.Type) int {
	switch {
	case t.Kind() == reflect.Bool:
		return 2
	case t.Size() <= 2:
		return 1 << (8 * t.Size())
	}
	return engine.MaxLen
}

// entries draws the n entries of an open map, at least atLeast of them with different keys.
// An entry whose key is not new is dropped if it can be spared, and otherwise gets another.
func entries(s *engine.Source, n, atLeast int, label uint32, newKey func() bool, elem func(keep bool)) {
	spare := n - atLeast
	for range n {
		s.OpenGroup(label + 1)
		mark := s.Mark()
		keep := newKey()
		for tries := 0; !keep && spare == 0; tries++ {
			if tries > 1000+200*atLeast { // enough to find the last key of a space that just suffices
				if tape := s.Tape(); tape[len(tape)-1].Depth > engine.FreeDepth { // the lack may be the engine's doing
					s.Reject()
				}
				s.Misuse("cannot find %d different keys for a map; lower its minimum length, or widen its keys", atLeast)
			}
			if !s.Retry(mark) {
				s.Reject()
			}
			keep = newKey()
		}
		if !keep {
			spare--
		}
		elem(keep)
		s.Close()
	}
}
