package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// Passes that make collections shorter.

// elements returns the children of choice i that may be cut, how many of them must stay, and the
// position of an earlier number that sets how many there are, or -1.
func (t *tree) elements(i int) (elements []int, least, counter int) {
	if i >= len(t.tape) || t.isLeaf(i) || t.tape[i].Kind == engine.Round {
		return nil, 0, -1
	}
	elements = t.children(i)
	list := t.tape[i]
	if list.Kind == engine.List && list.Lo < int64(len(elements)) {
		return elements, int(list.Lo), -1
	}
	if list.Kind != engine.List { // a loop may have drawn a count, and then that many values
		for k, child := range elements {
			rest := elements[k+1:]
			if n := t.value(child); t.isNumber(child) && 0 < n && n <= int64(len(rest)) &&
				!t.alike(child, rest[0]) && t.alike(rest[0], rest[n-1]) ||
				t.isNumber(child) && 1 < n && n == int64(len(rest)) && t.alike(rest[0], rest[n-1]) {
				return rest[:n], int(max(0, t.tape[child].Lo)), child
			}
		}
		return nil, 0, -1
	}
	for _, n := range slices.Backward(within(t.numbers, max(0, i-64), i)) {
		if t.value(n) == int64(len(elements)) {
			return elements, int(max(0, t.tape[n].Lo)), n
		}
	}
	return nil, 0, -1
}

// cutElements cuts runs of elements from every collection, outermost first.
func (s *shrinker) cutElements() {
	for i := 0; i < len(s.current.tape) && !s.done(); i++ {
		var least, counter int
		items := func(t *tree) (elements []int) {
			elements, least, counter = t.elements(i)
			return elements
		}
		s.chunks(len(items(s.current))-least, 1, items, func(t *tree, elements []int, from, to int, propose proposer) {
			if from = max(from, to-(len(elements)-least)); from >= to {
				return
			}
			cut := t.cutAll(elements[from:to])
			if counter >= 0 {
				cut = append(cut, t.set(counter, int64(len(elements)-(to-from))))
			}
			if echoes := t.echoes(i, elements[from], t.end[elements[to-1]]); len(echoes) > 0 {
				propose(append(echoes, cut...)...)
			}
			propose(cut...)
			if shifted := t.shiftIndexes(i, len(elements), from, to); len(shifted) > 0 {
				propose(append(cut, shifted...)...)
			}
		})
	}
}

// echoes cuts choices [from, to) of a list from every other list that has them in the same place,
// so that equal keys stay equal and common prefixes common.
func (t *tree) echoes(list, from, to int) (patches []patch) {
	if t.tape[list].Kind != engine.List {
		return nil
	}
	for other := range t.tape {
		start, end := other+from-list, other+to-list
		if other != list && t.alike(other, list) && end <= t.end[other] &&
			t.parent[start] == other && (end == t.end[other] || t.parent[end] == other) &&
			slices.EqualFunc(t.tape[from:to], t.tape[start:end], sameValue) {
			patches = append(patches, patch{from: start, to: end})
		}
	}
	return patches
}

func sameValue(a, b engine.Choice) bool { return a.Kind == b.Kind && a.Value == b.Value }

// shiftIndexes keeps what may be indexes into a list of n elements pointing at the same elements
// once [from, to) are cut. They are the list's own numbers, if all are in range, and those beside it.
func (t *tree) shiftIndexes(list, n, from, to int) []patch {
	inRange := func(i int) bool { return 0 <= t.value(i) && t.value(i) < int64(n) }
	owner := list
	for t.parent[owner] >= 0 && t.tape[owner].Kind != engine.Call {
		owner = t.parent[owner]
	}
	indexes := filter(t.numbersIn(owner), func(i int) bool {
		return inRange(i) && t.tape[t.parent[i]].Kind != engine.List && (i < list || i >= t.end[list])
	})
	if own := t.numbersIn(list); len(filter(own, inRange)) == len(own) {
		indexes = append(indexes, own...)
	}
	return t.setAll(indexes, func(c engine.Choice) int64 {
		if c.Value < int64(to) {
			return c.Value
		}
		return c.Value - int64(to-from)
	})
}

// joinLists pours the lists in a list into the first of them.
func (s *shrinker) joinLists() {
	s.sweep(everyChoice, func(t *tree, i int, propose proposer) {
		if t.tape[i].Kind != engine.List || t.isLeaf(i) || t.tape[i+1].Kind != engine.List {
			return
		}
		var headers []patch
		for _, inner := range t.children(i)[1:] {
			headers = append(headers, patch{from: inner, to: inner + 1})
		}
		propose(headers...)
	})
}

// mergeElements cuts an element and adds it to the next value of its type, in any list.
func (s *shrinker) mergeElements() {
	s.sweep(everyChoice, func(t *tree, i int, propose proposer) {
		list := t.parent[i]
		if list < 0 || t.tape[list].Kind != engine.List {
			return
		}
		next := t.end[i]
		for limit := min(next+64, len(t.tape)); next < limit && !t.alike(i, next); {
			next++
		}
		if next == len(t.tape) || !t.alike(i, next) {
			return
		}
		for _, sum := range []func(a, b engine.Choice) int64{wrappedSum, clampedSum} {
			if sums := t.absorb(next, i, sum); len(sums) > 0 {
				propose(append(sums, t.cut(i))...)
			}
		}
	})
}

// absorb adds the span at from to the span of like shape at to, with a patch for each part:
// numbers are summed and lists joined.
func (t *tree) absorb(to, from int, sum func(a, b engine.Choice) int64) (patches []patch) {
	a, b := t.tape[to], t.tape[from]
	switch {
	case a.Kind != b.Kind:
	case a.Kind == engine.Int || a.Kind == engine.Uint:
		return t.setAll([]int{to}, func(a engine.Choice) int64 { return sum(a, b) })
	case a.Kind == engine.Float:
		return t.setAll([]int{to}, func(a engine.Choice) int64 { return floatBits(float(a.Value) + float(b.Value)) })
	case a.Kind == engine.List && a.Hi > 1 && !t.isLeaf(from):
		first, second := min(from, to), max(from, to)
		joined := slices.Concat(t.tape[to:to+1], atDepth(t.span(first), a.Depth)[1:], atDepth(t.span(second), a.Depth)[1:])
		return []patch{{to, t.end[to], joined}}
	default:
		for i, j := to+1, from+1; i < t.end[to] && j < t.end[from]; i, j = t.end[i], t.end[j] {
			patches = append(patches, t.absorb(i, j, sum)...)
		}
	}
	return patches
}

// emptyLists tries nil for an empty collection, and an empty one where nil would not do.
func (s *shrinker) emptyLists() {
	s.sweep(everyChoice, func(t *tree, i int, propose proposer) {
		switch c := t.tape[i]; {
		case c.Kind != engine.List || c.Lo > 0:
		case c.Value == 1:
			propose(t.set(i, 0))
		case c.Hi > 1 && !t.isLeaf(i) && t.end[i+1] == t.end[i]:
			propose(t.reset(i, 1))
		}
	})
}
