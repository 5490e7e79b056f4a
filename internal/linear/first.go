package linear

// First looks for one legal order, depth first and likeliest order first, so
// most steps continue from the state that Step last returned. Key is only ever
// asked about that state, and not at all until the search has had to back up.
// A Legal result has one end.
func First[S any](ops []Op, start S, spec Spec[S], limits Limits) Result[S] {
	d := descent[S]{
		history:  newHistory(ops),
		spec:     spec,
		maxSteps: limits.Steps,
		memo:     memo[S]{keyer: spec, capacity: limits.States},
		deepest:  -1,
	}
	d.cut = make(cut, len(d.lanes))
	switch d.from(start, nil) {
	case Legal:
		return Result[S]{Verdict: Legal, Ends: []S{d.best.state}, Order: d.best.appendOrder(nil), Last: d.best.state}
	case Illegal:
		order := d.best.appendOrder(nil)
		for _, op := range order {
			d.cut[d.lane[op]]++
		}
		return Result[S]{Verdict: Illegal, Order: order, Last: d.best.state, Next: d.next(nil, d.cut)}
	default:
		return Result[S]{Verdict: Unknown}
	}
}

type descent[S any] struct {
	history
	spec            Spec[S]
	memo            memo[S]
	steps, maxSteps int
	cut             cut
	depth, deepest  int
	best            path[S] // the first to reach deepest
}

// from searches on from state, which the ops ending in last led to.
func (d *descent[S]) from(state S, last *link) Verdict {
	if d.depth > d.deepest {
		// A new depth cannot be a repeat. Skipping its key costs at most one more visit.
		d.deepest, d.best = d.depth, path[S]{state: state, last: last}
	} else if d.memo.repeats(d.cut, state) {
		return Illegal
	}
	if d.depth == len(d.ops) {
		return Legal
	}
	for _, op := range d.next(nil, d.cut) {
		if d.steps++; exceeds(d.steps, d.maxSteps) {
			return Unknown
		}
		after, ok := d.spec.Step(state, op)
		if !ok {
			continue
		}
		d.cut[d.lane[op]]++
		d.depth++
		verdict := d.from(after, &link{op, last})
		d.depth--
		d.cut[d.lane[op]]--
		if verdict != Illegal {
			return verdict
		}
	}
	return Illegal
}
