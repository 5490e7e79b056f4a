package challenge

import (
	"fmt"
	"slices"

	"github.com/hegel/hegel"
	"github.com/hegel/hegel/gen"
)

// Problems is the challenge. An input that a problem excludes satisfies its
// property, and counts as an evaluation.
var Problems = []Problem{
	problem("reverse", "[0 1]", 8, isPalindrome),
	problem("bound5", "[[] [] [] [-32768] [-1]]", 125, staysBounded),
	problem("large union list", "[[0 1 -1 2 -2]]", 104, func(lists [][]int) bool { return distinct(slices.Concat(lists...)) < 5 }),
	problem("calculator", "(0/(0+0))", 50, dividesSafely, hegel.Use(expressions(5))),
	problem("length list", "[900]", 15, func(xs []int) bool { return slices.Max(xs) < 900 }, hegel.Use(lengthFirst)),
	problem("difference 0", "{10 10}", 106, differenceOutside(0, 0)),
	problem("difference 1 to 4", "{10 6}", 93, differenceOutside(1, 4)),
	problem("difference 1", "{10 9}", 108, differenceOutside(1, 1)),
	problem("coupling", "[1 0]", 8, isUncoupled, hegel.Use(gen.Slice(gen.Range(0, 10), 0, 10))),
	problem("deletion", "{[0 0] 0}", 5, deletesWholly, hegel.Use(deletions)),
	problem("distinct", "[0 1 -1]", 15, func(xs []int) bool { return distinct(xs) < 3 }),
	problem("nested lists", "[[0 0 0 0 0 0 0 0 0 0 0]]", 21, func(lists [][]int) bool { return len(slices.Concat(lists...)) <= 10 }),
}

func distinct(xs []int) int { return len(slices.Compact(slices.Sorted(slices.Values(xs)))) }

func isPalindrome(xs []int) bool {
	reversed := slices.Clone(xs)
	slices.Reverse(reversed)
	return slices.Equal(xs, reversed)
}

type fiveLists [5][]int16

// String sorts the lists, since the challenge accepts them in any order.
func (lists fiveLists) String() string {
	slices.SortFunc(lists[:], slices.Compare)
	return fmt.Sprint(lists[:])
}

func staysBounded(lists fiveLists) bool {
	var total int16
	for _, list := range lists {
		var sum int16
		for _, v := range list {
			sum += v
		}
		if sum >= 256 {
			return true
		}
		total += sum
	}
	return total < 5*256
}

var lengthFirst = gen.Custom(func(s *gen.Source) []int {
	n := gen.Range(1, 100).Draw(s)
	return gen.Slice(gen.Range(0, 1000), n, n).Draw(s)
})

type positives struct {
	A, B int `hegel:"min=1"`
}

func differenceOutside(lo, hi int) func(positives) bool {
	return func(p positives) bool {
		difference := max(p.A, p.B) - min(p.A, p.B)
		return p.A < 10 || difference < lo || difference > hi
	}
}

func isUncoupled(xs []int) bool {
	if slices.ContainsFunc(xs, func(x int) bool { return x >= len(xs) }) {
		return true
	}
	for i, j := range xs {
		if i != j && xs[j] == i {
			return false
		}
	}
	return true
}

type deletion struct {
	List    []int
	Element int
}

var deletions = gen.Custom(func(s *gen.Source) deletion {
	list := gen.Slice(gen.Of[int](), 1, 100).Draw(s)
	return deletion{list, list[gen.Range(0, len(list)-1).Draw(s)]}
})

func deletesWholly(d deletion) bool {
	return !slices.Contains(d.List[slices.Index(d.List, d.Element)+1:], d.Element)
}
