package engine

// A memory holds what a case has drawn so far, by label. Drawing it again makes keys meet without a
// narrow range.
type memory struct {
	keys      [memorySlots]uint32
	histories [memorySlots]*history
	used      uint32 // a bit per slot

	latest [recents]int64 // integers and lengths of any type
	notes  uint

	chars []int32 // of every text
}

const (
	memorySlots = 32
	recents     = 4
	// places is how many of a call's first choices are told apart. The rest count as the last.
	places = 3
)

// A history holds the values of one label: numbers, places in memory.chars, or places on the tape.
type history struct {
	lists [peers + places + 1][]int64
	first [1]int64 // what lists[origin] holds
	grid
	swept int
}

// The lists of a history.
const (
	origin = iota
	every
	peers // one for each place
)

func (h *history) add(v int64, place int) {
	h.lists[every] = append(h.lists[every], v)
	h.lists[peers+place] = append(h.lists[peers+place], v)
}

func (m *memory) clear() { m.used, m.latest, m.notes, m.chars = 0, [recents]int64{}, 0, m.chars[:0] }

func (m *memory) note(v int64) {
	m.latest[m.notes%recents] = v
	m.notes++
}

func (m *memory) of(key uint32) *history {
	if h := m.find(key); h != nil {
		return h
	}
	return m.claim(key)
}

func (m *memory) find(key uint32) *history {
	for i := key; m.used>>(i%memorySlots)&1 != 0 && i != key+memorySlots; i++ {
		if m.keys[i%memorySlots] == key {
			return m.histories[i%memorySlots]
		}
	}
	return nil
}

// claim starts a history in the first free slot, or in place of another when there is none.
func (m *memory) claim(key uint32) *history {
	i := key
	for m.used>>(i%memorySlots)&1 != 0 && i != key+memorySlots {
		i++
	}
	i %= memorySlots
	if m.histories[i] == nil {
		m.histories[i] = newHistory()
	}
	h := m.histories[i]
	for list := every; list < len(h.lists); list++ {
		h.lists[list] = h.lists[list][:0]
	}
	m.used |= 1 << i
	m.keys[i], h.swept = key, 0
	return h
}

func newHistory() *history {
	const room = 32
	h := new(struct {
		history
		backing [places + 1][room]int64
	})
	h.lists[origin], h.lists[every] = h.first[:], h.backing[0][:0]
	for place := 1; place <= places; place++ {
		h.lists[peers+place] = h.backing[place][:0]
	}
	return &h.history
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
	seen := &s.memory.of(^label).lists[every] // apart from numbers of the same type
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
