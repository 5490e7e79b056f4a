package shrink

import (
	"cmp"
	"slices"

	"github.com/hegel/hegel/engine"
)

// A patch replaces the choices in [from, to).
type patch struct {
	from, to int
	with     engine.Tape
}

func (t *tree) cut(i int) patch { return patch{from: i, to: t.end[i]} }

func (t *tree) cutAll(items []int) []patch {
	patches := make([]patch, len(items))
	for k, i := range items {
		patches[k] = t.cut(i)
	}
	return patches
}

// set changes the value of choice i and keeps its children.
func (t *tree) set(i int, v int64) patch {
	c := t.tape[i]
	c.Value = v
	return patch{i, i + 1, engine.Tape{c}}
}

// setAll changes each of the items to a function of it, leaving out what would not change.
func (t *tree) setAll(items []int, value func(engine.Choice) int64) (patches []patch) {
	for _, i := range items {
		if v := value(t.tape[i]); v != t.tape[i].Value {
			patches = append(patches, t.set(i, v))
		}
	}
	return patches
}

func constant(v int64) func(engine.Choice) int64 { return func(engine.Choice) int64 { return v } }

// reset changes the value of choice i and drops its children, which a replay makes the simplest.
func (t *tree) reset(i int, v int64) patch {
	p := t.set(i, v)
	p.to = t.end[i]
	return p
}

// replace puts a copy of span in the place of choice i, on the same worker.
func (t *tree) replace(i int, span engine.Tape) patch {
	span = atDepth(span, t.tape[i].Depth)
	span[0].Worker = t.tape[i].Worker
	return patch{i, t.end[i], span}
}

func insert(at int, spans engine.Tape) patch { return patch{at, at, spans} }

// atDepth copies sibling spans to another depth.
func atDepth(spans engine.Tape, depth uint16) engine.Tape {
	moved := slices.Clone(spans)
	for i := range moved {
		moved[i].Depth += depth - spans[0].Depth
	}
	return moved
}

// apply returns the patched tape. Of patches that overlap, the one that starts first counts.
func (t *tree) apply(patches []patch) engine.Tape {
	patches = slices.Clone(patches)
	slices.SortStableFunc(patches, func(a, b patch) int {
		return cmp.Or(a.from-b.from, min(a.to-a.from, 1)-min(b.to-b.from, 1)) // insertions first
	})
	size := len(t.tape)
	for _, p := range patches {
		size += len(p.with) - (p.to - p.from)
	}
	tape, at := make(engine.Tape, 0, max(size, 0)), 0
	for _, p := range patches {
		if p.from >= at {
			tape, at = append(append(tape, t.tape[at:p.from]...), p.with...), p.to
		}
	}
	return append(tape, t.tape[at:]...)
}
