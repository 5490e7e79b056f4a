package compare

import (
	"reflect"
	"slices"
)

// canLookUp reports whether == on keys of type t agrees with Equal.
func (c *comparison) canLookUp(t reflect.Type) bool {
	f := factsOf(t)
	return f.plain && !holdsPointer(t) && !f.holds(c.handles)
}

type entry struct{ key, value reflect.Value }

// pairEntries searches for each entry's partner, for keys that a lookup may
// miss: pointers, NaNs, handles. Identical keys are tried first, which spares
// most searches and is the best guess for new handles.
func (c *comparison) pairEntries(got, want reflect.Value) bool {
	wary := !c.blind && factsOf(got.Type()).holds(c.handles)
	sameKeyType := got.Type().Key() == want.Type().Key()
	paired := map[any]bool{}
	var unpaired, candidates []entry
	for it := got.MapRange(); it.Next(); {
		e := entry{it.Key(), it.Value()}
		if sameKeyType {
			if other := want.MapIndex(e.key); other.IsValid() && c.partners(e, entry{e.key, other}, wary) {
				paired[e.key.Interface()] = true
				continue
			}
		}
		unpaired = append(unpaired, e)
	}
	for it := want.MapRange(); len(unpaired) > 0 && it.Next(); {
		if key := it.Key(); !paired[key.Interface()] {
			candidates = append(candidates, entry{key, it.Value()})
		}
	}
	for _, e := range unpaired {
		i := 0
		for i < len(candidates) && !c.partners(e, candidates[i], wary) {
			i++
		}
		if i == len(candidates) {
			return false
		}
		candidates = slices.Delete(candidates, i, i+1)
	}
	return true
}

// partners compares two entries that may well differ. If wary, it first checks
// all but their handles, so that a wrong guess records no pair.
func (c *comparison) partners(got, want entry, wary bool) bool {
	mark := len(c.trail)
	if wary {
		c.blind = true
		alike := c.partners(got, want, false)
		c.blind = false
		c.forget(mark)
		if !alike {
			return false
		}
	}
	if c.equal(got.key, want.key) && c.equal(got.value, want.value) {
		return true
	}
	c.forget(mark)
	return false
}
