package compare

import (
	"fmt"
	"reflect"

	"github.com/hegel/hegel/internal/deep"
)

const (
	maxItems   = 1 << 20
	maxNesting = 4 // of iterators that yield iterators; a type may do so without end
)

// Snapshot returns what v is now, safe from later changes: a deep copy in which
// errors are kept as they are. An iterator becomes a slice of its values, or of
// struct{Key; Value} for pairs, which is nil only if the iterator is.
func Snapshot(c *deep.Copier, v reflect.Value) (reflect.Value, error) {
	if k := v.Kind(); !v.CanAddr() && (k <= reflect.Complex128 || k == reflect.String) {
		return deep.Exposed(v), nil
	}
	if inner := held(v); inner.Kind() == reflect.Func {
		budget := maxItems
		return collect(c, deep.Exposed(inner), collectedType(inner.Type(), maxNesting), &budget)
	}
	return c.Snapshot(v), nil
}

// collectedType returns the slice type that stands for an iterator type, or else t.
func collectedType(t reflect.Type, nesting int) reflect.Type {
	if nesting == 0 || t.Kind() != reflect.Func || !t.CanSeq() && !t.CanSeq2() {
		return t
	}
	yield := t.In(0)
	item := collectedType(yield.In(0), nesting-1)
	if yield.NumIn() == 2 {
		item = reflect.StructOf([]reflect.StructField{
			{Name: "Key", Type: item},
			{Name: "Value", Type: collectedType(yield.In(1), nesting-1)},
		})
	}
	return reflect.SliceOf(item)
}

// collect snapshots v as a t. Each item is copied as it is yielded, since an
// iterator may reuse its buffers.
func collect(c *deep.Copier, v reflect.Value, t reflect.Type, budget *int) (reflect.Value, error) {
	if v.Type() == t {
		return c.Snapshot(v), nil
	}
	items := reflect.New(t).Elem()
	if v.IsNil() {
		return items, nil
	}
	items.Set(reflect.MakeSlice(t, 0, 0))
	var err error
	yieldType := v.Type().In(0)
	yield := reflect.MakeFunc(yieldType, func(parts []reflect.Value) []reflect.Value {
		if *budget--; *budget < 0 && err == nil {
			err = fmt.Errorf("the iterator yields more than %d items; if it never ends, return only its first items from a rule", maxItems)
		}
		for i := 0; i < len(parts) && err == nil; i++ {
			if i == 0 {
				items.Grow(1)
				items.SetLen(items.Len() + 1)
			}
			dst := items.Index(items.Len() - 1)
			if len(parts) == 2 {
				dst = dst.Field(i)
			}
			var part reflect.Value
			if part, err = collect(c, parts[i], dst.Type(), budget); err == nil {
				dst.Set(part)
			}
		}
		return []reflect.Value{reflect.ValueOf(err == nil).Convert(yieldType.Out(0))}
	})
	v.Call([]reflect.Value{yield})
	if err != nil {
		return reflect.Value{}, err
	}
	return items, nil
}
