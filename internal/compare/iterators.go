package compare

import (
	"fmt"
	"reflect"

	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/tags"
)

const maxItems = 1 << 20

func isIterator(t reflect.Type) bool {
	return t.Kind() == reflect.Func && (t.CanSeq() || t.CanSeq2())
}

// iterate calls an iterator. Each item is one value, or two.
func iterate(iterator reflect.Value, yield func(item []reflect.Value) bool) {
	t := iterator.Type().In(0)
	iterator.Call([]reflect.Value{reflect.MakeFunc(t, func(item []reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(yield(item)).Convert(t.Out(0))}
	})})
}

// sameItems compares each item of want as it comes, since want may reuse its buffers or never end.
func (c *comparison) sameItems(got, want reflect.Value) bool {
	var rest []reflect.Value
	iterate(got, func(item []reflect.Value) bool {
		rest = append(rest, item...)
		return true
	})
	equal := isIterator(want.Type())
	if equal {
		iterate(want, func(item []reflect.Value) bool {
			mark := len(c.trail)
			for _, part := range item {
				if equal = equal && len(rest) > 0 && c.equal(rest[0], part); equal {
					rest = rest[1:]
				}
			}
			c.forget(mark)
			return equal
		})
	}
	return equal && len(rest) == 0
}

// A Freezer runs the iterators in a result, wherever they are, while they still tell of the moment
// of its return.
type Freezer struct {
	Copier *deep.Copier
	// Shared reports the types that Copier does not copy.
	Shared func(reflect.Type) bool

	items, depth int
	seen         map[visit]bool
}

// Freeze replaces each iterator in snapshot, which Copier has made, by one that yields copies of
// the same items, as often as it is asked. It fails if they never end.
func (f Freezer) Freeze(snapshot reflect.Value) error {
	if f.walk(snapshot); f.items > maxItems {
		return fmt.Errorf("the iterator yields more than %d items; if it never ends, return only its first items from a rule", maxItems)
	}
	return nil
}

// walk reports whether it has set v, or a part that v holds by value.
func (f *Freezer) walk(v reflect.Value) (changed bool) {
	if facts := factsOf(v.Type()); !facts.lazy || facts.isError || f.Shared(v.Type()) || v.IsZero() || f.repeats(v) {
		return false
	}
	switch v = deep.Exposed(v); v.Kind() {
	case reflect.Func:
		v.Set(f.frozen(v))
		return true
	case reflect.Pointer:
		f.walk(v.Elem())
	case reflect.Interface:
		if !factsOf(v.Elem().Type()).lazy {
			break
		}
		if inner := settable(v.Elem()); f.walk(inner) {
			v.Set(inner)
			return true
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			if value = settable(value); f.walk(value) && v.MapIndex(key).IsValid() {
				v.SetMapIndex(key, value)
			}
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if tag, _ := tags.Parse(field.Tag); !tag.Shared && f.walk(value) {
				changed = true
			}
		}
	default:
		for i := range v.Len() {
			changed = f.walk(v.Index(i)) || changed
		}
	}
	return changed
}

func (f *Freezer) repeats(v reflect.Value) bool {
	at := visit{typ: v.Type()}
	switch v.Kind() {
	case reflect.Slice:
		at.len = v.Len()
	case reflect.Pointer, reflect.Map:
	default:
		return false
	}
	if at.got = v.Pointer(); f.seen[at] {
		return true
	}
	if f.seen == nil {
		f.seen = map[visit]bool{}
	}
	f.seen[at] = true
	return false
}

func (f *Freezer) frozen(iterator reflect.Value) reflect.Value {
	var items [][]reflect.Value
	f.depth++
	iterate(iterator, func(item []reflect.Value) bool {
		// Nesting is charged too, so that iterators of iterators without end stop short of the stack's.
		if f.items += f.depth; f.items > maxItems {
			return false
		}
		kept := make([]reflect.Value, len(item))
		for i, part := range item {
			kept[i] = settable(f.Copier.Snapshot(part))
			f.walk(kept[i])
		}
		items = append(items, kept)
		return true
	})
	f.depth--
	return reflect.MakeFunc(iterator.Type(), func(yield []reflect.Value) []reflect.Value {
		for _, item := range items {
			if !yield[0].Call(item)[0].Bool() {
				break
			}
		}
		return nil
	})
}

// Items returns, for a report, a slice of what v yields if it is an iterator, and otherwise v.
// A pair is a struct{Key; Value}.
func Items(v reflect.Value) reflect.Value {
	if !v.IsValid() || !isIterator(v.Type()) || v.IsNil() {
		return v
	}
	parts := Parts(v.Type())
	if len(parts) == 2 {
		parts[0] = reflect.StructOf([]reflect.StructField{{Name: "Key", Type: parts[0]}, {Name: "Value", Type: parts[1]}})
	}
	items := reflect.MakeSlice(reflect.SliceOf(parts[0]), 0, 0)
	iterate(deep.Exposed(v), func(item []reflect.Value) bool {
		one := item[0]
		if len(item) == 2 {
			one = reflect.New(parts[0]).Elem()
			one.Field(0).Set(item[0])
			one.Field(1).Set(item[1])
		}
		items = reflect.Append(items, one)
		return items.Len() < maxItems
	})
	return items
}
