package engine

// shape draws the length of an invented case and, if it is concurrent, its workers.
func (r *Runner) shape() {
	c := &r.config
	r.maxSteps = c.Steps
	if r.Guide == nil && r.dice.below(16) == 0 {
		r.maxSteps = 1 + r.dice.below(c.Steps)
	}
	// The scheduler needs no luck with timing, but many tries, and the fewer calls the better its aim.
	if r.brief = r.Short && c.Brief && r.Guide == nil && r.dice.below(64) != 0; r.brief {
		r.maxSteps = min(c.Steps, 1+r.dice.below(4))
	}
	r.all.keen = r.age() < youth
	r.all.start(&r.dice, r.Seed, r.stretch())
	if opening(r.Seed).hasStar() {
		r.main.favour(r.all.ruleAt(r.all.star))
	}
	if !c.Concurrent {
		return
	}
	for i := range r.groups {
		r.groups[i].start(&r.dice, r.Seed, r.maxSteps)
	}
	r.workers = c.MaxWorkers
	if c.MinWorkers < c.MaxWorkers && r.dice.below(4) == 0 {
		r.workers = c.MinWorkers + r.dice.below(c.MaxWorkers-c.MinWorkers)
	}
	if r.brief || r.dice.below(4) == 0 {
		r.fillSteps = r.dice.below(r.maxSteps/2 + 1)
	}
}

// youth is how many cases look for shallow bugs, which fall soonest to cases that keep changing
// their ways. A bug that outlasts them probably needs a long run of one thing.
const youth = 32

// age counts the cases before this one, up to youth.
func (r *Runner) age() int {
	if r.config.Concurrent {
		return youth
	}
	return min(inTurn(r.Seed, 1<<16), youth)
}

// stretch returns the steps by which the stretches of this case are measured.
func (r *Runner) stretch() int { return max(1, r.maxSteps*min(r.age()+2, youth)/youth) }

func (r *Runner) choose(s *swarm) int32 {
	if r.misses > 0 {
		if r.misses >= 3 { // this blend may hold no arguments that are accepted
			r.main.remix()
		}
		return s.retry(&r.dice, r.misses)
	}
	if s.left == 0 {
		r.renew(s)
	}
	return s.next(&r.dice)
}

func (r *Runner) renew(s *swarm) {
	s.renew(&r.dice, r.stretch())
	if r.dice.below(2) == 0 || r.age() < youth/4 {
		r.main.remix()
	}
}
