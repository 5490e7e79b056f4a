package shrink

import (
	"math/bits"
	"slices"

	"github.com/hegel/hegel/engine"
)

// Passes that search for smaller integers.

// lowerClasses lowers numbers that lie close together by a common offset, then equal numbers together.
func (s *shrinker) lowerClasses() {
	s.lowerGroups((*tree).clusters)
	s.lowerGroups((*tree).unsimpleClasses)
}

func (t *tree) unsimpleClasses() [][]int { return groupBy(t.unsimple(), t.number) }

// clusters groups unequal numbers of one type that are much nearer to each other than to zero.
func (t *tree) clusters() (clusters [][]int) {
	for _, numbers := range groupBy(t.unsimple(), t.typeOf) {
		slices.SortStableFunc(numbers, t.compareNumbers)
		start := 0
		for k, i := range numbers {
			if k+1 < len(numbers) && uint64(t.value(numbers[k+1])-t.value(i)) <= distance(t.tape[i])/8 {
				continue
			}
			if t.value(numbers[start]) != t.value(i) {
				clusters = append(clusters, slices.Sorted(slices.Values(numbers[start:k+1])))
			}
			start = k + 1
		}
	}
	return clusters
}

// lowerSingles parts numbers from their equals.
func (s *shrinker) lowerSingles() {
	s.lowerGroups(func(t *tree) [][]int { return singly(t.unsimple()) })
}

// lowerPairs keeps the difference between two numbers, or between all of a type.
func (s *shrinker) lowerPairs() {
	s.lowerGroups(func(t *tree) (groups [][]int) {
		for _, numbers := range groupBy(t.numbers, t.typeOf) {
			if distance(t.tape[numbers[0]]) > 0 {
				groups = append(groups, numbers)
			}
		}
		classes := t.unsimpleClasses()
		for k, class := range classes {
			for _, other := range after(classes, k, pairings(classes)) {
				groups = append(groups, slices.Concat(class, other))
			}
		}
		return groups
	})
}

// pairings is how many later values each is paired with, so that the pairs stay few.
func pairings[T any](values []T) int { return min(3, 12/len(values)) }

func (s *shrinker) lowerGroups(groupsOf func(*tree) [][]int) { s.eachGroup(groupsOf, s.lower) }

// lower moves the first of the numbers towards its simplest value, and the rest by as much.
func (s *shrinker) lower(t *tree, numbers []int) {
	lead := t.tape[numbers[0]]
	from := distance(lead)
	to := func(d uint64) bool {
		return s.try(t, t.setAll(numbers, func(c engine.Choice) int64 { return moved(c, from-d, isNegative(lead)) })...)
	}
	equal := !slices.ContainsFunc(numbers, func(i int) bool { return t.value(i) != lead.Value })
	set := func(v int64) bool {
		return equal && inRange(lead, v) && s.try(t, t.setAll(numbers, constant(v))...)
	}
	if from == 0 || to(0) || len(t.numbers) > 4*fewCalls && t.isSmall(lead) || set(nth(lead, 1)) || set(nth(lead, 2)) {
		return
	}
	if isNegative(lead) && set(-lead.Value) {
		if len(s.current.tape) == len(t.tape) && s.current.value(numbers[0]) == -lead.Value {
			s.lower(s.current, numbers)
		}
		return
	}
	if search(from, to, 1, 2) == from && lead.Kind == engine.Int && lead.Value > 2 {
		set(1 - lead.Value)
	}
}

// isSmall reports whether a number may be no larger than it takes to differ from the others.
func (t *tree) isSmall(c engine.Choice) bool { return distance(c) < uint64(len(t.numbers)) }

// search returns a least distance below d that works, or d. It goes down by the first of the
// strides of which one step works, and so soon gives up on a value that is stuck, as most are.
func search(d uint64, works func(uint64) bool, strides ...uint64) uint64 {
	for _, stride := range strides {
		if stride < d && works(d-stride) {
			rest := (d - 1) % stride
			at := func(n uint64) uint64 { return rest + 1 + (n-1)*stride }
			return at(bisect(0, (d-1)/stride, func(n uint64) bool { return works(at(n)) }))
		}
	}
	return d
}

// bisect finds a boundary between lo, which does not work, and hi, which does.
// It finds the magnitude first, expecting a small one.
func bisect(lo, hi uint64, works func(uint64) bool) uint64 {
	for hi-lo > 1 {
		mid := lo + (hi-lo)/2
		if low, high := bits.Len64(lo), bits.Len64(hi); high-low > 5 {
			mid = 1 << min(max(4, 2*low), (low+high)/2)
		}
		if works(mid) {
			hi = mid
		} else {
			lo = mid
		}
	}
	return hi
}

// transfer keeps the sum of two numbers while the earlier gets simpler.
func (s *shrinker) transfer() {
	var numbers []int
	s.sweep(func(t *tree) int {
		numbers = filter(t.unsimple(), func(i int) bool { return t.tape[i].Kind != engine.Variant })
		return len(numbers)
	}, func(t *tree, k int, propose proposer) {
		i := numbers[k]
		a := t.tape[i]
		for _, j := range after(numbers, k, pairings(numbers)) {
			if b := t.tape[j]; t.alike(i, j) {
				for _, by := range []uint64{distance(a), distance(a) - 1} {
					v := moved(b, by, !isNegative(a))
					propose(t.set(i, a.Value-(v-b.Value)), t.set(j, v))
				}
			}
		}
	})
}

// stride lowers large numbers that must keep a remainder, such as aligned sizes.
func (s *shrinker) stride() {
	s.eachGroup((*tree).unsimpleClasses, func(t *tree, class []int) {
		lead := t.tape[class[0]]
		if from := distance(lead); from > 32 && !t.isSmall(lead) {
			search(from, func(d uint64) bool {
				return s.try(t, t.setAll(class, constant(atDistance(lead, d)))...)
			}, 3, 4, 7, 8, 10, 16, 100, 1000, from&-from)
		}
	})
}

// leap tries far smaller values for numbers that no small step can lower, as when they must keep
// a remainder, a factor or a bit.
func (s *shrinker) leap() {
	s.sweepGroups((*tree).unsimpleClasses, func(t *tree, class []int, propose proposer) {
		lead := t.tape[class[0]]
		if t.isSmall(lead) {
			return
		}
		for _, d := range leaps(distance(lead)) {
			propose(t.setAll(class, constant(atDistance(lead, d)))...)
		}
	})
}

// leaps returns smaller numbers that have something in common with d, in ascending order.
func leaps(d uint64) []uint64 {
	all := []uint64{2, 3, 4, 5, 6, 7, 8, d / 2, 1 << (bits.Len64(d) - 1)}
	for _, m := range []uint64{10, 16, 100, 256, 1000, 1 << 16, 1 << 32} {
		all = append(all, d%m)
		if d/m > 8 {
			all = append(all, d%m+m)
		}
	}
	rest := d
	for p := uint64(2); p < 1<<10 && p <= rest; p++ {
		for ; rest%p == 0; rest /= p {
			all = append(all, d/p)
		}
	}
	all = append(all, d/rest, d&(d-1), d&^(1<<(bits.Len64(d)-1)))
	slices.Sort(all)
	all = slices.Compact(all)
	smaller, _ := slices.BinarySearch(all, d)
	return all[:smaller]
}
