package shrink

import (
	"cmp"
	"math"
	"slices"

	"github.com/hegel/hegel/engine"
)

func simpler(a, b engine.Tape) bool {
	sizeA, sizeB := sizeOf(a), sizeOf(b)
	if order := slices.Compare(sizeA[:], sizeB[:]); order != 0 {
		return order < 0
	}
	return compareSpans(a, b) < 0
}

// sizeOf counts calls, concurrent calls, workers over all rounds, and choices.
func sizeOf(tape engine.Tape) [4]int {
	var calls, concurrent, workers, round int
	var lastRound [math.MaxUint8 + 1]int // of each worker
	for i := range tape {
		switch c := &tape[i]; c.Kind {
		case engine.Round:
			round++
		case engine.Call:
			calls++
			if c.Depth > 0 {
				concurrent++
				if lastRound[c.Worker] != round {
					lastRound[c.Worker] = round
					workers++
				}
			}
		}
	}
	return [4]int{calls, concurrent, workers, len(tape)}
}

// compareSpans orders spans of one depth: the shorter first, then by their first difference.
func compareSpans(a, b engine.Tape) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return slices.CompareFunc(a, b, compareChoices)
}

func compareChoices(a, b engine.Choice) int {
	if order := cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Worker, b.Worker)); order != 0 {
		return order
	}
	switch {
	case a.Value == b.Value:
		return 0
	case a.Kind == engine.Int:
		return cmp.Compare(zigzag(a.Value), zigzag(b.Value))
	case a.Kind == engine.Float:
		return compareFloats(float(a.Value), float(b.Value))
	}
	return cmp.Compare(uint64(a.Value), uint64(b.Value))
}

// zigzag ranks integers 0, 1, -1, 2, -2 and so on.
func zigzag(v int64) uint64 {
	switch {
	case v > 0:
		return uint64(v)<<1 - 1
	case v == math.MinInt64:
		return math.MaxUint64
	}
	return uint64(-v) << 1
}
