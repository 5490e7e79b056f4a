package linear

import "slices"

// All finds every distinct state in which ops can end, beginning in any of
// starts. It advances all orders together, one op at a time, and merges those
// that have done the same ops and reached the same state.
func All[S any](ops []Op, starts []S, spec Spec[S], limits Limits) Result[S] {
	if len(starts) == 0 {
		return Result[S]{Verdict: Illegal}
	}
	s := sweep[S]{history: newHistory(ops), spec: spec, limits: limits, memo: memo[S]{key: spec.Key}}
	s.inPlace, _ = spec.(InPlace[S])

	origin := &stop[S]{cut: make(cut, len(s.lanes))}
	for i, state := range starts {
		s.arrive(origin, path[S]{state: state, start: i}, len(ops) == 0)
	}
	stage := []*stop[S]{origin}
	for done := range ops {
		following, ok := s.advance(stage, done == len(ops)-1)
		if !ok {
			return Result[S]{Verdict: Unknown}
		}
		if len(following) == 0 {
			return s.deadEnd(stage[0], starts)
		}
		stage = following
	}
	paths := stage[0].paths
	ends := make([]S, len(paths))
	for i, p := range paths {
		ends[i] = p.state
	}
	return Result[S]{Verdict: Legal, Ends: ends, Order: paths[0].order(), Last: ends[0]}
}

type sweep[S any] struct {
	history
	spec    Spec[S]
	inPlace InPlace[S] // nil if spec cannot
	limits  Limits
	memo    memo[S] // of the stage being built
	steps   int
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

func (p path[S]) order() []int {
	var order []int
	for l := p.last; l != nil; l = l.previous {
		order = append(order, l.op)
	}
	slices.Reverse(order)
	return order
}

// advance extends every path by one op in every legal way. It returns false
// at a limit.
func (s *sweep[S]) advance(stage []*stop[S], final bool) (following []*stop[S], ok bool) {
	clear(s.memo.seen)
	byCut := map[string]*stop[S]{}
	var next []int
	var key []byte
	states := 0
	for _, from := range stage {
		next = s.next(next[:0], from.cut)
		// A sequential stretch cannot multiply paths, so merging can wait.
		merge := final || len(stage) > 1 || len(next) > 1
		for i, op := range next {
			var to *stop[S]
			for _, p := range from.paths {
				if s.steps++; exceeds(s.steps, s.limits.Steps) {
					return nil, false
				}
				state, legal := s.step(p, op, i == len(next)-1)
				if !legal {
					continue
				}
				if to == nil {
					c := slices.Clone(from.cut)
					c[s.lane[op]]++
					key = c.appendKey(key[:0])
					if to = byCut[string(key)]; to == nil {
						to = &stop[S]{cut: c}
						byCut[string(key)] = to
						following = append(following, to)
					}
				}
				if s.arrive(to, path[S]{state, p.start, &link{op, p.last}}, merge) {
					if states++; exceeds(states, s.limits.States) {
						return nil, false
					}
				}
			}
		}
	}
	return following, true
}

func (s *sweep[S]) step(p path[S], op int, lastUse bool) (S, bool) {
	if lastUse && p.last != nil && s.inPlace != nil {
		return s.inPlace.StepInPlace(p.state, op)
	}
	return s.spec.Step(p.state, op)
}

// arrive adds p to a stop, unless it merges with a path that is there. A path
// needs no key while it is alone.
func (s *sweep[S]) arrive(at *stop[S], p path[S], merge bool) (added bool) {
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
func (s *sweep[S]) deadEnd(at *stop[S], starts []S) Result[S] {
	p := at.paths[0]
	r := Result[S]{Verdict: Illegal, Order: p.order(), Last: p.state, Next: s.next(nil, at.cut)}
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
