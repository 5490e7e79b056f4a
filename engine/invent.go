package engine

import "math/bits"

// An inventor makes up choices, in a manner that differs from case to case and may change within one.
type inventor struct {
	random
	blend  [2]*mix
	whims  uint64 // a bit per argument, for its side of the blend
	fancy  uint64 // picks the favourite characters, variants and pooled values
	memory memory
	lists  uint64 // a bit for each depth at which a list is open

	turn, turnDepth int // see wayOut
}

func (in *inventor) reset(seed uint64) {
	in.random = random(seed)
	in.memory.clear()
	in.turn, in.turnDepth, in.lists = 0, 0, 0
	in.adopt(&blends[inTurn(seed, len(blends))])
}

func (in *inventor) remix() { in.adopt(&blends[in.below(len(blends))]) }

func (in *inventor) adopt(b *blend) {
	const firstPlaces = 0x2492492492492492 // bit 1 of every 3
	in.blend, in.whims, in.fancy = [2]*mix{b.first, b.second}, in.bits(), in.bits()
	if b.keyed {
		in.whims = ^uint64(firstPlaces)
	}
}

// favour gives a rule that is about to be called many times the first mix of the blend. Now and then
// that is made one of values that differ, since most structures grow only on those.
func (in *inventor) favour(rule int32) {
	own := bits.RotateLeft64(1<<places-1, int(rule)*places+1)
	in.whims &^= own
	if r := in.bits(); scale(r, 3) == 0 {
		in.blend[0], in.whims = [4]*mix{spread, spread, spread, sorted}[r&3], ^own
		if r&4 == 0 {
			in.blend[1] = known
		}
	}
}

// argument returns the place of the coming value among those of its call, and the mix that it follows.
func (s *Source) argument() (place int, m *mix) {
	if uint(s.start) >= uint(len(s.tape)) {
		return 1, s.blend[0]
	}
	place = min(len(s.tape)-s.start, places)
	return place, s.blend[s.whims>>((uint(s.tape[s.start].Value)*places+uint(place))%64)&1]
}

// earlier returns one of n positions, favouring the last few.
func (in *inventor) earlier(n int) int {
	r := in.bits()
	among := n
	if r&1 == 0 {
		among = min(among, 3)
	}
	return n - 1 - scale(r, among)
}

// inventPick chooses among n pooled values. Some cases keep to the oldest, or the newest.
func (in *inventor) inventPick(n int) int {
	r := in.bits()
	switch habit := in.fancy >> 8 & 15; {
	case habit > 11:
		return scale(r, n)
	case r&7 == 0 || habit > 3:
		return in.earlier(n)
	case habit < 2:
		return scale(r, min(n, 1+int(habit)))
	default:
		return n - 1 - scale(r, min(n, int(habit)-1))
	}
}

// inventIndex chooses one of n values. A quarter of the cases have a favourite, which is any of them.
func (s *Source) inventIndex(n int, label uint32) int {
	r := s.bits()
	if loyalty := [8]uint64{5, 7}[s.fancy>>12&7]; r&7 < loyalty {
		place, _ := s.argument()
		favourite := random(s.fancy ^ uint64(label)<<8 ^ uint64(place))
		r = favourite.bits()
	}
	return scale(r, n)
}

// nest notes what kind of value is about to be opened, and returns how many lists enclose it.
func (s *Source) nest(kind Kind) int {
	here := uint64(1) << min(s.depth, 63)
	s.lists &= here - 1
	if s.start < len(s.tape) && s.tape[s.start].Kind == Call && s.tape[s.start].Depth > 0 {
		s.lists &^= 2 // left by a lone call, whose arguments lie one less deep than a round's
	}
	enclosing := bits.OnesCount64(s.lists)
	if kind == List {
		s.lists |= here
	}
	return enclosing
}

// inventLen favours short collections, the more so within other collections, and now and then goes
// long. A stated maximum, one below MaxLen, is reached.
func (s *Source) inventLen(lo, hi int) int {
	_, m := s.argument()
	room, enclosing, r := hi-lo, s.nest(List), s.bits()
	n := scale(r, min(room, max(int(m.reach)>>max(0, 2*enclosing-1), 2-enclosing/2, 1))+1)
	if rare := r & 63; rare < 6 && enclosing < 3 && (enclosing == 0 || r>>6&3 == 0) {
		switch {
		case rare < 3 && hi < MaxLen:
			n = [3]int{room, room - 1, scale(r, room)}[rare]
		case rare < 2: // at a power of two, mostly up to 256
			n = 8<<scale(r, [2]int{6, 10}[r>>8&15/15]>>enclosing) + int(r>>12&3) - 1 - lo
		case rare < 3:
			n = scale(r, 130>>enclosing)
		default:
			if v := s.memory.latest[r>>8%recents] + [4]int64{0, 0, 1, -1}[r>>12&3]; 0 <= v && v <= 300>>(3*enclosing) {
				n = int(v) - lo
			}
		}
		n = min(max(n, 0), room)
	}
	s.memory.note(int64(lo + n))
	return lo + n
}

func (s *Source) inventVariant(n int) int {
	s.nest(Variant)
	return s.below(n)
}

func (s *Source) inventPresence() bool {
	s.nest(Variant)
	return s.below(32) >= 3+s.depth
}

// wayOut names the generator to choose once a value has grown enough. Nothing says which of them
// ends the recursion, so it moves to the next whenever the last one led much deeper. A little
// deeper means nothing: a leaf may have variants of its own.
func (in *inventor) wayOut(depth int) int {
	if in.turnDepth == 0 || depth < in.turnDepth {
		in.turnDepth = depth
	} else if depth > in.turnDepth+12 {
		in.turn, in.turnDepth = in.turn+1, depth
	}
	return in.turn
}
