package compare

import (
	"reflect"
	"slices"

	"github.com/hegel/hegel/internal/deep"
)

// entries compares two maps of one length.
func (c *comparison) entries(got, want reflect.Value) bool {
	got, want = deep.Exposed(got), deep.Exposed(want)
	keyType := got.Type().Key()
	if keyType != want.Type().Key() || !c.plainKey(keyType) {
		return c.pairEntries(got, want)
	}
	key := reflect.New(keyType).Elem()
	for it := got.MapRange(); it.Next(); {
		key.SetIterKey(it)
		if other := want.MapIndex(key); !other.IsValid() || !c.equal(it.Value(), other) {
			return false
		}
	}
	return true
}

// plainKey reports whether == on t agrees with Equal.
func (c *comparison) plainKey(t reflect.Type) bool {
	if c.handles != nil && c.handles.Is(t) || methodsOf(t) != nil {
		return false
	}
	switch t.Kind() {
	case reflect.Array:
		return c.plainKey(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !c.plainKey(t.Field(i).Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Uintptr || t.Kind() == reflect.String
}

type entry struct{ key, value reflect.Value }

// pairEntries searches for each entry's partner, for keys that a lookup may
// miss: pointers, NaNs, handles. Identical keys are tried first, which spares
// most searches and is the best guess for new handles.
func (c *comparison) pairEntries(got, want reflect.Value) bool {
	wary := !c.blind && c.holdsHandle(got.Type(), nil)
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
	if c.whole(got.key, want.key) && c.whole(got.value, want.value) {
		return true
	}
	c.forget(mark)
	return false
}

// forget withdraws the visits made since the trail had length mark.
func (c *comparison) forget(mark int) {
	for _, v := range c.trail[mark:] {
		delete(c.visited, v)
	}
	c.trail = c.trail[:mark]
}
