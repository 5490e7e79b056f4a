package linear

import "slices"

// All finds every distinct state in which ops can end, beginning in any of
// starts. It advances all orders together, one op at a time, and merges those
// that have done the same ops and reached the same state.
func All[S any](ops []Op, starts []S, spec Spec[S], limits Limits) Result[S] {
	return new(Sweep[S]).All(ops, starts, spec, limits)
}

// A Sweep runs [All] again and again in the same memory.
type Sweep[S any] struct {
	history
	spec    Spec[S]
	inPlace InPlace[S] // nil if spec cannot
	limits  Limits
	memo    memo[S] // of the stage being built
	steps   int

	stage, following []stop[S]
	links            []link
	candidates       []int
	probe            cut
	byCut            map[string]int // positions in following, once it is long
	result           Result[S]
}

// All is the function [All]. The slices in its result last until the next call.
func (s *Sweep[S]) All(ops []Op, starts []S, spec Spec[S], limits Limits) Result[S] {
	if len(starts) == 0 {
		return Result[S]{Verdict: Illegal}
	}
	s.load(ops)
	s.spec, s.limits, s.memo.keyer, s.steps, s.links = spec, limits, spec, 0, s.links[:0]
	s.inPlace, _ = spec.(InPlace[S])

	s.beginStage()
	s.probe = append(s.probe[:0], make(cut, len(s.lanes))...)
	origin := s.stopAt(s.probe)
	for i, state := range starts {
		s.arrive(origin, path[S]{state: state, start: i}, len(ops) == 0)
	}
	for done := range ops {
		if !s.advance(done == len(ops)-1) {
			return Result[S]{Verdict: Unknown}
		}
		if len(s.following) == 0 {
			return s.deadEnd(&s.stage[0], starts)
		}
	}
	paths, r := s.following[0].paths, &s.result
	r.Ends, r.Order, r.Last = r.Ends[:0], paths[0].appendOrder(r.Order[:0]), paths[0].state
	for _, p := range paths {
		r.Ends = append(r.Ends, p.state)
	}
	return *r
}

// A stop is a cut with the legal paths to it.
type stop[S any] struct {
	cut   cut
	paths []path[S]
	keyed bool // the memo knows paths[0]
}

// A path is a legal order of some ops, and the state that it leads to.
type path[S any] struct {
	state S
	start int   // index in starts
	last  *link // nil before the first op
}

type link struct {
	op       int
	previous *link
}

func (p path[S]) appendOrder(order []int) []int {
	for l := p.last; l != nil; l = l.previous {
		order = append(order, l.op)
	}
	slices.Reverse(order)
	return order
}

func (s *Sweep[S]) beginStage() {
	s.stage, s.following, s.byCut = s.following, s.stage[:0], nil
	s.memo.forget()
}

// advance extends every path by one op in every legal way. It returns false
// at a limit.
func (s *Sweep[S]) advance(final bool) bool {
	s.beginStage()
	states := 0
	for _, from := range s.stage {
		s.candidates = s.next(s.candidates[:0], from.cut)
		// A sequential stretch cannot multiply paths, so merging can wait.
		merge := final || len(s.stage) > 1 || len(s.candidates) > 1
		for i, op := range s.candidates {
			var to *stop[S]
			for _, p := range from.paths {
				if s.steps++; exceeds(s.steps, s.limits.Steps) {
					return false
				}
				state, legal := s.step(p, op, i == len(s.candidates)-1)
				if !legal {
					continue
				}
				if to == nil {
					copy(s.probe, from.cut)
					s.probe[s.lane[op]]++
					to = s.stopAt(s.probe)
				}
				s.links = append(s.links, link{op, p.last})
				if s.arrive(to, path[S]{state, p.start, &s.links[len(s.links)-1]}, merge) {
					if states++; exceeds(states, s.limits.States) {
						return false
					}
				}
			}
		}
	}
	return true
}

// stopAt returns the stop for c in the stage being built, until that grows again.
func (s *Sweep[S]) stopAt(c cut) *stop[S] {
	const fewStops = 16
	n := len(s.following)
	i := slices.IndexFunc(s.following[:min(n, fewStops)], func(at stop[S]) bool { return slices.Equal(at.cut, c) })
	if i >= 0 {
		return &s.following[i]
	}
	if n >= fewStops {
		key := string(c.appendKey(nil))
		if i, ok := s.byCut[key]; ok {
			return &s.following[i]
		}
		if s.byCut == nil {
			s.byCut = map[string]int{}
		}
		s.byCut[key] = n
	}
	s.following = slices.Grow(s.following, 1)[:n+1]
	at := &s.following[n]
	at.cut, at.paths, at.keyed = append(at.cut[:0], c...), at.paths[:0], false
	return at
}

func (s *Sweep[S]) step(p path[S], op int, lastUse bool) (S, bool) {
	if lastUse && p.last != nil && s.inPlace != nil {
		return s.inPlace.StepInPlace(p.state, op)
	}
	return s.spec.Step(p.state, op)
}

// arrive adds p to a stop, unless it merges with a path that is there. A path
// needs no key while it is alone.
func (s *Sweep[S]) arrive(at *stop[S], p path[S], merge bool) (added bool) {
	if merge && len(at.paths) > 0 {
		if !at.keyed {
			at.keyed = true
			s.memo.repeats(at.cut, at.paths[0].state)
		}
		if s.memo.repeats(at.cut, p.state) {
			return false
		}
	}
	at.paths = append(at.paths, p)
	return true
}

// deadEnd describes a stop from which no op is legal.
func (s *Sweep[S]) deadEnd(at *stop[S], starts []S) Result[S] {
	p := at.paths[0]
	r := Result[S]{Verdict: Illegal, Order: p.appendOrder(nil), Last: p.state, Next: s.next(nil, at.cut)}
	if s.inPlace != nil { // the failed step has spoilt the state
		r.Last = starts[p.start]
		for _, op := range r.Order {
			state, ok := s.spec.Step(r.Last, op)
			if !ok {
				break
			}
			r.Last = state
		}
	}
	return r
}
