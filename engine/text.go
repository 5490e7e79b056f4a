package engine

import (
	"math"
	"slices"
)

// An Alphabet describes the elements of a text, which are numbered from the simplest.
type Alphabet struct {
	Size  int
	Kind  Kind   // Variant for characters, Uint for bytes
	Label uint32 // of one element
	// Common is how many of the first elements deserve to be tried one by one, if not all do.
	Common int
	// Themes are small sets of elements that mean something together, such as CR and LF.
	Themes [][]int32
	// Words are sequences that mean something, and that chance would hardly spell.
	Words [][]int32
}

// Text chooses a list of lo to hi elements of an alphabet. It is valid until the next choice.
// An empty one may be nil, as for [Source.OpenList].
func (s *Source) Text(a *Alphabet, lo, hi int, label uint32) (text []int32, isNil bool) {
	if s.mode != inventing || s.overgrown() {
		return s.followText(a, lo, hi, label)
	}
	h, from := s.memory.of(label), len(s.memory.chars)
	place, m := s.argument()
	r := s.bits()
	text = s.inventText(a, m.texts[r&31], h, place, lo, hi)
	if len(text) < lo || len(text) > hi {
		s.memory.chars = s.memory.chars[:from]
		text = s.inventText(a, newText, h, place, lo, hi)
	}
	h.add(int64(from)<<32|int64(len(text)), place)
	var notNil int64
	if len(text) == 0 {
		notNil = int64(r >> 5 & 1)
	}
	s.Reserve(len(text))
	s.open(List, notNil, int64(lo), int64(hi), label)
	recordAll(s, a.Kind, text, int64(a.Size-1), a.Label)
	s.Close()
	return text, len(text) == 0 && notNil == 0
}

func (s *Source) followText(a *Alphabet, lo, hi int, label uint32) (text []int32, isNil bool) {
	place, _ := s.argument()
	n, isNil := s.OpenList(lo, hi, label)
	from := len(s.memory.chars)
	text = s.memory.extend(n)
	for i := range text {
		text[i] = 0
		if c := s.next(a.Kind); c != nil {
			text[i] = int32(s.fit(a.Kind, c.Value, 0, int64(a.Size-1)))
		} else if !s.obeys() {
			s.spell(text[i:i+1], a)
		}
	}
	recordAll(s, a.Kind, text, int64(a.Size-1), a.Label)
	if s.obeys() {
		s.memory.chars = s.memory.chars[:from]
	} else {
		s.memory.of(label).add(int64(from)<<32|int64(n), place)
	}
	s.Close()
	return text, isNil
}

// extend makes room for n more characters.
func (m *memory) extend(n int) []int32 {
	from := len(m.chars)
	if cap(m.chars)-from < n {
		m.chars = slices.Grow(m.chars, max(n, 256))
	}
	m.chars = m.chars[:from+n]
	return m.chars[from:]
}

// inventText adds a text to the memory's characters. Only a new one is sure to have a fitting length.
func (s *Source) inventText(a *Alphabet, w textWay, h *history, place, lo, hi int) []int32 {
	m, seen := &s.memory, h.all
	if w == worded && len(a.Words) > 0 {
		return s.phrase(a.Words)
	}
	if w <= worded || len(seen) == 0 {
		text := m.extend(s.inventLen(lo, hi))
		period := len(text)
		if w == periodic {
			period = min(period, 1+s.below(3))
		}
		s.spell(text[:period], a)
		for i := period; i < len(text); i++ {
			text[i] = text[i-period]
		}
		return text
	}
	r, from := s.bits(), len(m.chars)
	if w == lastText {
		seen = seen[max(0, len(seen)-3):]
	} else if peers := h.peers[place]; w != sameText && len(peers) > 0 {
		seen = peers
	}
	old := m.text(seen[scale(r, len(seen))])
	if w == piece {
		cut := s.below(len(old))
		old = [4][]int32{old[:cut], old[:max(0, len(old)-1)], old[cut:], old[cut/2 : cut]}[r&3]
	}
	copy(m.extend(len(old)), old)
	switch {
	case w == longer:
		s.spell(m.extend(1+int(r&3/3)), a)
	case w == misspelt && len(old) > 0:
		s.spell(m.chars[from+s.below(len(old)):][:1], a)
	case w == joined && len(old) < 100: // or lengths would keep doubling
		other := m.text(seen[s.earlier(len(seen))])
		copy(m.extend(len(other)), other)
	}
	return m.chars[from:]
}

// phrase adds a word, or a few that lie close together in the list, to the memory's characters.
func (in *inventor) phrase(words [][]int32) []int32 {
	from, at := len(in.memory.chars), in.below(len(words))
	for range [4]int{1, 1, 2, 4}[in.below(4)] {
		word := words[(at+in.below(3))%len(words)]
		copy(in.memory.extend(len(word)), word)
	}
	return in.memory.chars[from:]
}

func (m *memory) text(where int64) []int32 { return m.chars[where>>32:][:uint32(where)] }

// spell fills text from a theme, or a few neighbouring elements, or the first few, or many, or all.
// Half the texts of a case draw on the same ones, so that they overlap.
func (in *inventor) spell(text []int32, a *Alphabet) {
	r := in.bits()
	manner := r >> 1
	if r&1 == 0 {
		manner = in.fancy >> 20
	}
	common := a.Size
	if a.Common > 0 {
		common = a.Common
	}
	among := int(uint16(manner >> 4))
	first, n := 0, min(a.Size, [8]int{2, 3, 26, 96, common, common, common, math.MaxInt32}[manner&7])
	switch way := manner & 15; {
	case way < 7 && len(a.Themes) > 0:
		theme := a.Themes[among*len(a.Themes)>>16]
		for i := range text {
			text[i] = theme[in.below(len(theme))]
		}
		return
	case way < 3 || way == 7:
		first = int(int64(among) * int64(common) >> 16)
		n = min(a.Size-first, 1+int(manner>>20&1)*2)
	}
	dice := in.random // in a register
	for i := range text {
		text[i] = int32(first + dice.below(n))
	}
	in.random = dice
}

func (in *inventor) inventChars(dst []int32, n int) {
	in.spell(dst, &Alphabet{Size: n, Common: min(n, 160)})
}
