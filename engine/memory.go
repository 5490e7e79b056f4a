package engine

// A memory holds what a case has drawn so far, by label. Drawing it again makes keys meet without a
// narrow range.
type memory struct {
	series    table[series]
	histories table[history]

	latest [recents]int64 // integers and lengths of any type
	notes  uint

	chars []int32 // of every text
}

const (
	recents = 4
	// places is how many of a call's first choices are told apart, from 1. The rest count as the last.
	places = 3
)

// A history holds the values of a label that are no integers: floats, places in memory.chars,
// or places on the tape.
type history struct {
	all   []int64
	peers [1 + places][]int64
}

func (h *history) add(v int64, place int) {
	if h.peers[place] == nil {
		h.peers[place] = make([]int64, 0, 64)
	}
	h.all, h.peers[place] = append(h.all, v), append(h.peers[place], v)
}

func (m *memory) clear() {
	m.series.used, m.histories.used = 0, 0
	m.latest, m.notes, m.chars = [recents]int64{}, 0, m.chars[:0]
}

func (m *memory) note(v int64) {
	m.latest[m.notes%recents] = v
	m.notes++
}

func (m *memory) of(label uint32) *history {
	h := m.histories.find(label)
	if h == nil {
		if h = m.histories.claim(label); h.all == nil {
			h.all = make([]int64, 0, 64)
		}
		h.all = h.all[:0]
		for place := range h.peers {
			h.peers[place] = h.peers[place][:0]
		}
	}
	return h
}

// A table is a small map that is emptied at no cost, and keeps its entries' memory.
type table[T any] struct {
	used    uint32 // a bit per slot
	keys    [slots]uint32
	entries [slots]*T
}

const slots = 32

func (t *table[T]) find(key uint32) *T {
	for i := key; t.used>>(i%slots)&1 != 0 && i != key+slots; i++ {
		if t.keys[i%slots] == key {
			return t.entries[i%slots]
		}
	}
	return nil
}

// claim returns a stale entry for key, in the first free slot or else in place of another key.
func (t *table[T]) claim(key uint32) *T {
	i := key
	for t.used>>(i%slots)&1 != 0 && i != key+slots {
		i++
	}
	if i %= slots; t.entries[i] == nil {
		t.entries[i] = new(T)
	}
	t.used |= 1 << i
	t.keys[i] = key
	return t.entries[i]
}

// recall sometimes makes the compound value about to be opened repeat, or nearly repeat,
// an earlier one with its label.
func (s *Source) recall(kind Kind, label uint32) {
	if s.obeys() {
		return
	}
	s.nest(kind)
	if s.mode != inventing {
		return
	}
	seen := &s.memory.of(^label).all // apart from texts of the same type
	_, m := s.argument()
	if r := s.bits(); uint8(r) < m.repeat/2 && len(*seen) > 0 && !s.overgrown() {
		// A retry may have cut the tape since the place was noted.
		at := int((*seen)[s.earlier(len(*seen))])
		if at < len(s.tape) && s.tape[at].Label == label && s.tape[at].Kind == kind {
			s.follow(s.tape[at:], s.depth, [4]mode{recalling, recalling, recalling, varying}[r>>8&3])
		}
	}
	*seen = append(*seen, int64(len(s.tape)))
}

// resize gives the length of a collection that had n elements in the script.
func (s *Source) resize(n int) int {
	if s.mode == varying {
		return n + s.below(3) - 1
	}
	return n
}
