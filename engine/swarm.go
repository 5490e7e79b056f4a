package engine

import "sort"

// A swarm chooses rules. For a stretch of steps it keeps to a few slots, each filled by weight, so
// that some rules pause while others pile up, yet over many stretches each gets its weight's share.
type swarm struct {
	rules  []int32
	totals []int // running totals of their weights
	slots  []int32
	left   int // steps until the slots are filled anew
}

func newSwarms(c Config) (all swarm, groups []swarm) {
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
	if n := len(s.totals); n > 0 {
		weight += s.totals[n-1]
	}
	s.rules, s.totals = append(s.rules, int32(rule)), append(s.totals, weight)
}

func (s *swarm) forget() { s.left = 0 }

func (s *swarm) byWeight(r *random) int32 {
	return s.rules[sort.SearchInts(s.totals, 1+r.below(s.totals[len(s.totals)-1]))]
}

func (s *swarm) next(r *random, steps int) int32 {
	if s.left == 0 {
		s.refill(r, steps)
	}
	s.left--
	return s.slots[r.below(len(s.slots))]
}

func (s *swarm) refill(r *random, steps int) {
	n := len(s.rules)
	size := min([...]int{1, 2, 3, n, n, 2 * n, 2 * n, 3 * n}[r.below(8)], 32)
	s.left = 1 + r.below(steps)
	if size == 1 {
		s.left = 1 + r.below(s.left)
	}
	s.slots = s.slots[:0]
	for range size {
		s.slots = append(s.slots, s.byWeight(r))
	}
}

// retry chooses after attempts that made no step. It soon tries every rule in turn, since the only
// one enabled may weigh little.
func (s *swarm) retry(r *random, misses int) int32 {
	if misses >= 2 {
		s.forget()
	}
	if misses > 8 && misses%2 == 0 {
		return s.rules[misses/2%len(s.rules)]
	}
	return s.byWeight(r)
}
