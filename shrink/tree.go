package shrink

import (
	"slices"

	"github.com/hegel/hegel/engine"
)

// A tree is a tape with an index of its structure. It never changes.
// Choices are named by their positions on the tape.
type tree struct {
	tape    engine.Tape
	end     []int // just past each choice's span
	parent  []int // -1 for a root
	calls   []int
	numbers []int  // Ints, Uints, and Variants without children
	serial  uint32 // the highest in use
}

func newTree(tape engine.Tape) *tree {
	t := &tree{tape: tape, end: make([]int, len(tape)), parent: make([]int, len(tape))}
	for i, c := range tape {
		p := i - 1
		for ; p >= 0 && tape[p].Depth >= c.Depth; p = t.parent[p] {
			t.end[p] = i
		}
		t.parent[i], t.end[i] = p, len(tape)
	}
	t.calls, t.numbers = t.ofKind(engine.Call), t.where(t.isNumber)
	for _, call := range t.calls {
		t.serial = max(t.serial, tape[call].Label)
	}
	return t
}

func (t *tree) value(i int) int64      { return t.tape[i].Value }
func (t *tree) span(i int) engine.Tape { return t.tape[i:t.end[i]] }
func (t *tree) isLeaf(i int) bool      { return t.end[i] == i+1 }

func (t *tree) isNumber(i int) bool {
	kind := t.tape[i].Kind
	return kind == engine.Int || kind == engine.Uint || kind == engine.Variant && t.isLeaf(i)
}

func (t *tree) where(holds func(i int) bool) (choices []int) {
	for i := range t.tape {
		if holds(i) {
			choices = append(choices, i)
		}
	}
	return choices
}

func (t *tree) ofKind(kind engine.Kind) []int {
	return t.where(func(i int) bool { return t.tape[i].Kind == kind })
}

// alike reports whether two choices are values of one type.
func (t *tree) alike(i, j int) bool {
	return t.tape[i].Kind == t.tape[j].Kind && t.tape[i].Label == t.tape[j].Label
}

func (t *tree) children(i int) (children []int) {
	for child := i + 1; child < t.end[i]; child = t.end[child] {
		children = append(children, child)
	}
	return children
}

// within returns those of the ascending positions that lie in [from, to).
func within(positions []int, from, to int) []int {
	lo, _ := slices.BinarySearch(positions, from)
	hi, _ := slices.BinarySearch(positions, to)
	return positions[lo:hi]
}

func (t *tree) numbersIn(i int) []int { return within(t.numbers, i, t.end[i]) }

func (t *tree) firstNumbers(i, n int) []int { return after(t.numbersIn(i), -1, n) }

// after returns up to n of the items that follow the kth.
func after[T any](items []T, k, n int) []T { return items[k+1 : min(k+1+n, len(items))] }

func filter(items []int, keep func(int) bool) (kept []int) {
	for _, i := range items {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

func singly(items []int) [][]int { return slices.Collect(slices.Chunk(items, 1)) }

// groupBy partitions items by key, in order of first appearance.
func groupBy[K comparable](items []int, key func(int) K) (groups [][]int) {
	index := map[K]int{}
	for _, i := range items {
		k := key(i)
		g, ok := index[k]
		if !ok {
			g, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], i)
	}
	return groups
}
