package script

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/hegel/hegel/internal/deep"
	"github.com/hegel/hegel/internal/registry"
)

// copier gives each call its own arguments, since a script may run many times.
var copier = deep.New(deep.Shared{})

// convert stores in dst the value that a script writes as v.
func convert(dst reflect.Value, v any, pooled func(Pooled) (any, error)) error {
	dst = deep.Exposed(dst)
	dst.SetZero()
	name, isPooled := v.(Pooled)
	if isPooled {
		var err error
		if v, err = pooled(name); err != nil || v == nil {
			return err
		}
	}
	src, t := reflect.ValueOf(v), dst.Type()
	parts, isParts := v.([]any)
	switch k := t.Kind(); {
	case v == nil && (k == reflect.Interface || k == reflect.Pointer || k == reflect.Slice || k == reflect.Map || k == reflect.Func || k == reflect.Chan):
		return nil
	case v == nil:
	case isPooled && src.Type().AssignableTo(t):
		dst.Set(src)
		return nil
	case isPooled:
		return fmt.Errorf("cannot use %s, of type %s, as %s", name, registry.TypeName(src.Type()), registry.TypeName(t))
	case isParts && k != reflect.Interface:
		return convertParts(dst, parts, pooled)
	case src.Type().AssignableTo(t):
		dst.Set(copier.Clone(src))
		return nil
	case k == reflect.Struct && src.Type() == reflect.TypeFor[map[string]any]():
		return convertFields(dst, v.(map[string]any), pooled)
	case convertScalar(dst, src):
		return nil
	}
	return fmt.Errorf("cannot use %#v as %s", v, registry.TypeName(t))
}

func convertFields(dst reflect.Value, fields map[string]any, pooled func(Pooled) (any, error)) error {
	for name, v := range fields {
		f, ok := dst.Type().FieldByName(name)
		if !ok || len(f.Index) > 1 {
			return fmt.Errorf("%s has no field %s", registry.TypeName(dst.Type()), name)
		}
		if err := convert(dst.Field(f.Index[0]), v, pooled); err != nil {
			return err
		}
	}
	return nil
}

func convertParts(dst reflect.Value, parts []any, pooled func(Pooled) (any, error)) (err error) {
	t := dst.Type()
	part := func(t reflect.Type, v any) reflect.Value {
		p := reflect.New(t).Elem()
		err = cmp.Or(err, convert(p, v, pooled))
		return p
	}
	switch k := t.Kind(); {
	case k == reflect.Pointer && len(parts) == 1:
		dst.Set(part(t.Elem(), parts[0]).Addr())
	case k == reflect.Map && len(parts)%2 == 0:
		dst.Set(reflect.MakeMap(t))
		for i := 0; i < len(parts); i += 2 {
			key := part(t.Key(), parts[i])
			if !key.Comparable() {
				return fmt.Errorf("cannot use %#v as a map key", parts[i])
			}
			dst.SetMapIndex(key, part(t.Elem(), parts[i+1]))
		}
	case k == reflect.Slice || k == reflect.Array && len(parts) == t.Len():
		if k == reflect.Slice {
			dst.Set(reflect.MakeSlice(t, len(parts), len(parts)))
		}
		for i, v := range parts {
			dst.Index(i).Set(part(t.Elem(), v))
		}
	default:
		return fmt.Errorf("cannot use a []any of %d as %s", len(parts), registry.TypeName(t))
	}
	return err
}

// convertScalar converts a constant as the compiler would, or reads a string that stands for a value.
func convertScalar(dst, src reflect.Value) bool {
	t := dst.Type()
	isNumber := func(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }
	isNegative := func(v reflect.Value) bool { return v.CanInt() && v.Int() < 0 || v.CanFloat() && v.Float() < 0 }
	switch {
	case src.Kind() == reflect.String && t.Kind() != reflect.String:
		return convertText(dst, src.String())
	case isNumber(src) && isNumber(dst):
		dst.Set(src.Convert(t))
		if dst.CanFloat() {
			return !math.IsInf(dst.Float(), 0) || src.CanFloat() && math.IsInf(src.Float(), 0)
		}
		return dst.Convert(src.Type()).Equal(src) && isNegative(dst) == isNegative(src)
	case src.CanConvert(t) && (src.Kind() == t.Kind() || src.CanComplex()):
		dst.Set(copier.Clone(src).Convert(t))
		return true
	}
	return false
}

func convertText(dst reflect.Value, text string) bool {
	if u, ok := dst.Addr().Interface().(encoding.TextUnmarshaler); ok && dst.Kind() == reflect.Struct {
		return u.UnmarshalText([]byte(text)) == nil
	}
	var v any
	var err error
	switch t := dst.Type(); {
	case t == reflect.TypeFor[time.Duration]():
		v, err = time.ParseDuration(text)
	case dst.CanFloat():
		v, err = strconv.ParseFloat(text, 64)
	case dst.CanComplex():
		v, err = strconv.ParseComplex(text, 128)
	case t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		v = []byte(text)
	}
	if v == nil || err != nil {
		return false
	}
	dst.Set(reflect.ValueOf(v).Convert(dst.Type()))
	return true
}
