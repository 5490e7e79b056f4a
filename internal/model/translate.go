package model

import (
	"reflect"

	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/instance"
)

// A translation turns the system's values into the specification's, or back, by swapping the
// handles within them.
type translation struct {
	*pairing
	back  bool // from the specification to the system
	adopt bool // a handle with no partner becomes its own

	// stray is the type of a handle that has no partner. It stands for itself unless lost is set too.
	stray reflect.Type
	lost  bool
	made  map[reference]reflect.Value
}

type reference struct {
	typ     reflect.Type
	address uintptr
	length  int
}

// store sets dst to the translation of src, parts of which dst may keep.
func (t *translation) store(dst, src reflect.Value) {
	dst, src = deep.Exposed(dst), deep.Exposed(src)
	ours := src.Type()
	if t.back {
		ours = dst.Type()
	}
	switch {
	case t.Is(ours):
		t.storeHandle(dst, src, ours)
	case len(t.Pools) == 0 || !t.HoldsHandles(ours):
		if t.back && !deep.Flat(ours) {
			src = t.copier.Snapshot(src) // it may be part of the model, which the system must not reach
		}
		dst.Set(src)
	case src.IsZero() && src.Kind() != reflect.Struct && src.Kind() != reflect.Array:
		dst.SetZero()
	default:
		t.storeParts(dst, src)
	}
}

func (t *translation) storeHandle(dst, src reflect.Value, ours reflect.Type) {
	dst.SetZero()
	if t.back {
		if n := t.owner(partner{t.PoolOf(ours), src.Interface()}); n >= 0 {
			instance.SetAny(dst, t.handles[n])
			return
		}
	} else if !src.IsZero() {
		theirs, ok := t.of(t.number(src.Interface()))
		if ok && (theirs == nil || reflect.TypeOf(theirs).AssignableTo(dst.Type())) {
			instance.SetAny(dst, theirs)
			return
		}
	}
	switch {
	case src.IsZero(): // no handle, on either side
	case !src.Type().AssignableTo(dst.Type()) || t.adopt && !t.Match(src, src):
		t.stray, t.lost = ours, true
	default:
		dst.Set(src)
		if !t.lost {
			t.stray = ours
		}
	}
}

func (t *translation) storeParts(dst, src reflect.Value) {
	to := dst.Type()
	fresh := func(typ reflect.Type, src reflect.Value) reflect.Value {
		v := reflect.New(typ).Elem()
		t.store(v, src)
		return v
	}
	switch src.Kind() {
	case reflect.Struct:
		for i := range src.NumField() {
			t.store(dst.Field(i), src.Field(i))
		}
	case reflect.Pointer:
		if t.first(dst, src, 0, reflect.New(to.Elem())) {
			t.store(dst.Elem(), src.Elem())
		}
	case reflect.Map:
		if t.first(dst, src, 0, reflect.MakeMap(to)) {
			for k, v := range src.Seq2() {
				dst.SetMapIndex(fresh(to.Key(), k), fresh(to.Elem(), v))
			}
		}
	default:
		if n := src.Len(); src.Kind() == reflect.Array || t.first(dst, src, n, reflect.MakeSlice(to, n, n)) {
			for i := range n {
				t.store(dst.Index(i), src.Index(i))
			}
		}
	}
}

// first points dst at blank, to be filled, unless src has been met before, as in a cycle.
func (t *translation) first(dst, src reflect.Value, length int, blank reflect.Value) bool {
	at := reference{dst.Type(), src.Pointer(), length}
	if made, ok := t.made[at]; ok {
		dst.Set(made)
		return false
	}
	if t.made == nil {
		t.made = map[reference]reflect.Value{}
	}
	t.made[at] = blank
	dst.Set(blank)
	return true
}
