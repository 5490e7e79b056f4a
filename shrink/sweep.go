package shrink

// The ways in which passes walk over a tree that changes under them.

// sweep makes a move at each place of the current tree. After a success it resumes at that place.
func (s *shrinker) sweep(places func(*tree) int, m move) {
	for k, ok := 0, true; ok; {
		k, ok = s.first(s.current, k, places(s.current), m, simpler)
	}
}

func everyChoice(t *tree) int { return len(t.tape) }
func everyCall(t *tree) int   { return len(t.calls) }

// sweepGroups edits each of some groups of choices.
func (s *shrinker) sweepGroups(groupsOf func(*tree) [][]int, edit func(t *tree, group []int, propose proposer)) {
	var groups [][]int
	s.sweep(func(t *tree) int {
		groups = groupsOf(t)
		return len(groups)
	}, func(t *tree, k int, propose proposer) { edit(t, groups[k], propose) })
}

// eachGroup is sweepGroups for a search, in which each attempt depends on the last.
func (s *shrinker) eachGroup(groupsOf func(*tree) [][]int, search func(*tree, []int)) {
	t := s.current
	groups, patience := groupsOf(t), t.patience()
	for k := 0; k < len(groups) && patience > 0 && !s.done(); k++ {
		search(t, groups[k])
		if patience -= 4; s.current != t {
			before := len(groups)
			t = s.current
			if groups, patience = groupsOf(t), t.patience(); len(groups) < before {
				k-- // the next group has taken this one's place
			}
		}
	}
}

// chunks edits runs of items, of the given size and then of ever smaller sizes down to least.
// It works from the back, so that what depends on an item goes before the item does.
// An edit that succeeds must take its run out of the items.
func (s *shrinker) chunks(size, least int, items func(*tree) []int, edit func(t *tree, all []int, from, to int, propose proposer)) {
	for size >= max(least, 1) && !s.done() {
		var all []int
		s.sweep(func(t *tree) int {
			all = items(t)
			return (len(all) + size - 1) / size
		}, func(t *tree, k int, propose proposer) {
			to := len(all) - k*size
			edit(t, all, max(0, to-size), to, propose)
		})
		if size = min(size, len(all)); size <= 1 {
			return
		}
		size = (size + 1) / 2
	}
}
