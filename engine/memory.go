package engine

// A memory holds what a case has drawn so far, by label: the values of numbers, and the places on
// the tape of compound values. Drawing them again makes keys meet without a narrow range.
type memory struct {
	labels [memorySlots]uint32
	seen   [memorySlots][]int64
	used   uint32 // a bit per slot
}

const memorySlots = 32

func (m *memory) clear() { m.used = 0 }

func (m *memory) of(label uint32) *[]int64 {
	if i := label % memorySlots; m.used>>i&1 != 0 && m.labels[i] == label {
		return &m.seen[i]
	}
	return m.claim(label)
}

// claim probes for the label's slot, and evicts another label when all are in use.
func (m *memory) claim(label uint32) *[]int64 {
	i := label % memorySlots
	for range memorySlots {
		if m.used>>i&1 == 0 {
			break
		}
		if m.labels[i] == label {
			return &m.seen[i]
		}
		i = (i + 1) % memorySlots
	}
	m.used |= 1 << i
	m.labels[i], m.seen[i] = label, m.seen[i][:0]
	return &m.seen[i]
}

// recall sometimes makes the compound value about to be opened repeat, or nearly repeat,
// an earlier one with its label.
func (s *Source) recall(kind Kind, label uint32) {
	if s.mode != inventing {
		return
	}
	seen := s.memory.of(^label) // apart from numbers of the same type
	if way := uint8(s.bits()); way < s.mix.beside && len(*seen) > 0 && !s.overgrown() {
		// A retry may have cut the tape since the place was noted.
		at := int((*seen)[s.earlier(len(*seen))])
		if at < len(s.tape) && s.tape[at].Label == label && s.tape[at].Kind == kind {
			how := recalling
			if way >= s.mix.repeat {
				how = varying
			}
			s.follow(s.tape[at:], s.depth, how)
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
