package engine

import "sort"

// A swarm chooses rules. For a stretch of steps it keeps to a hand of them, dealt by weight, so that
// some rules pause while others pile up, yet over many stretches each gets its weight's share.
type swarm struct {
	rules  []int32
	totals []int   // running totals of their weights
	deck   []int32 // each rule as often as its weight, if that makes at most deckSize

	config []Rule
	keen   bool // rules get their Extra

	hand    []int32
	at      int   // in the hand
	left    int   // steps in this stretch
	keep    uint8 // how many steps in 256 move by advance, and not at random
	advance int
	queue   [queueSize]int32
	queued  uint
	star    int // the place among the weights of the rule that this stretch favours
}

const (
	deckSize  = 32
	queueSize = 8
)

// A pattern is the way a stretch goes through its rules.
type pattern uint8

const (
	evenly   pattern = iota
	leaning          // half the steps take one rule
	bursting         // nearly all do
	solely           // all do
	pausing          // some rules are left out
	cycling          // a few rules take turns
	running          // each rule tends to repeat
)

// openings are taken in turn by the first stretches of cases.
var openings = [...]pattern{
	evenly, evenly, leaning, pausing, bursting, cycling, leaning, solely,
	running, evenly, leaning, bursting, cycling, pausing, solely, leaning,
}

// sequels are taken at random by the other stretches.
var sequels = [...]pattern{
	evenly, evenly, evenly, evenly, cycling, cycling, cycling, cycling,
	leaning, leaning, running, running, pausing, pausing, bursting, solely,
}

func opening(seed uint64) pattern { return openings[inTurn(seed, len(openings))] }

func (p pattern) hasStar() bool { return leaning <= p && p <= solely }

func newSwarms(c Config) (all swarm, groups []swarm) {
	all.config = c.Rules
	for i, rule := range c.Rules {
		all.add(i, rule.Weight)
		if c.Concurrent {
			for len(groups) <= rule.Group {
				groups = append(groups, swarm{})
			}
			groups[rule.Group].add(i, rule.Weight)
		}
	}
	return all, groups
}

func (s *swarm) add(rule, weight int) {
	if s.rules == nil {
		room := make([]int32, 6*deckSize)
		s.rules, s.deck, s.hand = room[:0:deckSize], room[deckSize:deckSize:2*deckSize], room[2*deckSize:2*deckSize]
		s.totals = make([]int, 0, 8)
	} else {
		weight += s.total()
	}
	s.rules, s.totals = append(s.rules, int32(rule)), append(s.totals, weight)
	for len(s.deck) < min(weight, deckSize) {
		s.deck = append(s.deck, int32(rule))
	}
}

func (s *swarm) total() int { return s.totals[len(s.totals)-1] }

// ruleAt returns the rule that has a given place among the weights.
func (s *swarm) ruleAt(place int) int32 {
	if place < len(s.deck) {
		return s.deck[place]
	}
	return s.rules[sort.SearchInts(s.totals, place+1)]
}

func (s *swarm) byWeight(r *random) int32 { return s.ruleAt(r.below(s.total())) }

// start readies s for a case. Cases that follow each other favour different rules first.
func (s *swarm) start(r *random, seed uint64, steps int) {
	if s.rules != nil {
		s.star = scale(spaced(seed), s.total())
		s.deal(r, opening(seed), steps)
	}
}

// next may be called while steps are left. Rules are chosen some steps ahead, so that the processor
// need not wait on the dice to learn which code comes next.
func (s *swarm) next(r *random) int32 {
	if s.queued == 0 {
		s.enqueue(r)
	}
	s.left--
	s.queued--
	return s.queue[s.queued%queueSize]
}

func (s *swarm) enqueue(r *random) {
	at, hand, dice := s.at, s.hand, *r
	for i := queueSize - 1; i >= 0; i -= 2 {
		bits := dice.bits()
		at = s.move(at, uint32(bits))
		s.queue[i] = hand[at]
		at = s.move(at, uint32(bits>>32))
		s.queue[i-1] = hand[at]
	}
	s.at, s.queued, *r = at, queueSize, dice
}

func (s *swarm) move(from int, bits uint32) int {
	at, onward := int(uint64(bits)*uint64(len(s.hand))>>32), from+s.advance
	if onward == len(s.hand) {
		onward = 0
	}
	return at ^ (at^onward)&((int(uint8(bits))-int(s.keep))>>8) // a jump would often be mispredicted
}

// renew begins a stretch that favours another rule, so that what one has filled the next may drain.
func (s *swarm) renew(r *random, steps int) {
	s.star = (s.star + 1 + r.below(s.total()-1)) % s.total()
	s.deal(r, sequels[r.below(len(sequels))], steps)
}

func (s *swarm) deal(r *random, p pattern, steps int) {
	s.left, s.keep, s.advance, s.at = 1+steps/8+r.below(steps), 0, 0, 0
	s.hand, s.queued = append(s.hand[:0], s.deck...), 0
	if s.total() > deckSize {
		for i := range s.hand {
			s.hand[i] = s.byWeight(r)
		}
	}
	if n := len(s.hand); p == pausing {
		s.keepSome(r, max(2, n-1-r.below(n/3)))
	}
	if s.keen && p != cycling {
		s.addExtras()
	}
	n, stars := len(s.hand), 0
	switch p {
	case evenly, pausing:
	case leaning:
		stars = n
	case bursting:
		stars, s.left = 5*n, 1+steps/6+r.below(steps/2)
	case solely:
		s.hand, stars, s.left = s.hand[:0], 1, 1+steps/8+r.below(steps*3/4)
	case cycling:
		s.keepSome(r, 2+r.below(4))
		for range r.below(3) {
			s.hand = append(s.hand, s.hand[r.below(len(s.hand))])
		}
		s.keep, s.advance = 240, 1
	case running:
		s.at, s.keep = r.below(n), [2]uint8{160, 224}[r.below(2)]
	}
	for star := s.ruleAt(s.star); stars > 0; stars-- {
		s.hand = append(s.hand, star)
	}
}

func (s *swarm) addExtras() {
	for _, rule := range s.hand {
		for range s.config[rule].Extra {
			s.hand = append(s.hand, rule)
		}
	}
}

// keepSome cuts the hand down to at most n of its cards, in any order.
func (s *swarm) keepSome(r *random, n int) {
	n = min(n, len(s.hand))
	for i := range n {
		j := i + r.below(len(s.hand)-i)
		s.hand[i], s.hand[j] = s.hand[j], s.hand[i]
	}
	s.hand = s.hand[:n]
}

// retry chooses after attempts that made no step. It soon tries every rule in turn, since the only
// one enabled may weigh little.
func (s *swarm) retry(r *random, misses int) int32 {
	if misses >= 3 {
		s.left = 0
	}
	if misses > 8 && misses%2 == 0 {
		return s.rules[misses/2%len(s.rules)]
	}
	return s.byWeight(r)
}
