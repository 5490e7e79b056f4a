// Package gosrc writes a failure as the source of a Go test.
//
// The test is meant for the file that found the failure, and needs no import that it lacks. A value
// whose type that file cannot name is written in the loose forms that package script reads.
package gosrc

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hegel/hegel/internal/deep"
)

// A writer writes values for one file.
type writer struct {
	*file
	handle func(reflect.Value) (name string, ok bool)
	err    error // the first value that could not be written
}

const maxDepth = 200

// argument writes v for a parameter of the given type, to which a script will convert it.
// A nil type is not known, so v keeps its own where it can.
func (w *writer) argument(v any, param reflect.Type) string {
	value := reflect.ValueOf(v)
	if param != nil && param.Kind() != reflect.Interface || !value.IsValid() {
		return w.loose(value, 0)
	}
	if text, ok := w.typed(value, 0); ok {
		return text
	}
	if _, isHandle := w.handle(value); param != nil && !isHandle {
		w.fail(value)
	}
	return w.loose(value, 0)
}

func (w *writer) fail(v reflect.Value) string {
	if w.err == nil {
		w.err = fmt.Errorf("a value of type %v cannot be written as Go in this file", v.Type())
	}
	return "nil"
}

// constant writes v as an untyped constant, if it is one.
func constant(v reflect.Value) (string, bool) {
	switch {
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), true
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String()), true
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), true
	case v.CanFloat():
		f := v.Float()
		text := strconv.FormatFloat(f, 'g', -1, v.Type().Bits())
		if !strings.ContainsAny(text, ".eIN") {
			text += ".0"
		}
		return text, !math.IsNaN(f) && !math.IsInf(f, 0) && (f != 0 || !math.Signbit(f))
	}
	return "", false
}

// loose writes v for a place whose type is known when the script runs.
func (w *writer) loose(v reflect.Value, depth int) string {
	if !v.IsValid() || isNil(v) {
		return "nil"
	}
	v = deep.Exposed(v)
	if name, ok := w.handle(v); ok {
		return w.hegel + "Pooled(" + strconv.Quote(name) + ")"
	}
	switch text, ok := constant(v); {
	case v.Type() == reflect.TypeFor[time.Duration]():
		return strconv.Quote(time.Duration(v.Int()).String())
	case v.CanInt() && v.Int() != int64(int32(v.Int())):
		return "int64(" + text + ")"
	case v.CanUint() && v.Uint() > math.MaxInt32:
		return "uint64(" + text + ")"
	case ok:
		return text
	case v.CanFloat():
		return strconv.Quote(text)
	case v.CanComplex():
		return strconv.Quote(strconv.FormatComplex(v.Complex(), 'g', -1, 128))
	case v.Kind() == reflect.Interface:
		return w.argument(v.Elem().Interface(), v.Type())
	}
	if text, ok := w.typed(v, depth); ok {
		return text
	}
	if text, ok := marshaled(v); ok {
		return strconv.Quote(text)
	}
	if depth > maxDepth {
		return w.fail(v)
	}
	part := func(v reflect.Value) string { return w.loose(v, depth+1) }
	switch v.Kind() {
	case reflect.Pointer:
		return "[]any{" + part(v.Elem()) + "}"
	case reflect.Struct:
		return "map[string]any{" + parts(v, part, strconv.Quote, ": ") + "}"
	case reflect.Slice, reflect.Array, reflect.Map:
		return "[]any{" + parts(v, part, nil, ", ") + "}"
	}
	return w.fail(v)
}

func isNil(v reflect.Value) bool {
	k := v.Kind()
	return (k >= reflect.Chan && k <= reflect.Slice || k == reflect.UnsafePointer) && v.IsNil()
}

// marshaled returns the text of a struct, such as a time, that can be read back from it.
func marshaled(v reflect.Value) (string, bool) {
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	back := reflect.New(v.Type()).Interface()
	m, writes := held.Interface().(encoding.TextMarshaler)
	u, reads := back.(encoding.TextUnmarshaler)
	if !writes || !reads || v.Kind() != reflect.Struct {
		return "", false
	}
	text, err := m.MarshalText()
	if err != nil || u.UnmarshalText(text) != nil {
		return "", false
	}
	if t, isTime := back.(*time.Time); isTime {
		return string(text), t.Equal(v.Interface().(time.Time))
	}
	return string(text), reflect.DeepEqual(back, held.Interface()) // the methods may be those of one embedded field
}

// parts lists the elements of v, its keys and values, or its fields that are not zero.
func parts(v reflect.Value, part func(reflect.Value) string, field func(string) string, pair string) string {
	var all []string
	switch v.Kind() {
	case reflect.Struct:
		for f, value := range v.Fields() {
			if f.Name != "_" && !isZero(value) {
				all = append(all, field(f.Name)+pair+part(value))
			}
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			all = append(all, part(key)+pair+part(value))
		}
		slices.Sort(all)
	default:
		for i := range v.Len() {
			all = append(all, part(v.Index(i)))
		}
	}
	return strings.Join(all, ", ")
}

// isZero differs from [reflect.Value.IsZero] in that -0 is not zero, at any depth.
func isZero(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			if !isZero(field) {
				return false
			}
		}
	case reflect.Array:
		for _, element := range v.Seq2() {
			if !isZero(element) {
				return false
			}
		}
	}
	return v.IsZero() && (!v.CanFloat() || !math.Signbit(v.Float()))
}

// typed writes an expression of v's own type, if the file can.
func (w *writer) typed(v reflect.Value, depth int) (text string, ok bool) {
	v = deep.Exposed(v)
	name, ok := w.typeName(v.Type())
	if _, isHandle := w.handle(v); !ok || isHandle || depth > maxDepth {
		return "", false
	}
	if text, ok := constant(v); ok && slices.Contains([]string{"bool", "string", "int", "float64"}, name) {
		return text, true
	} else if ok {
		return name + "(" + text + ")", true
	}
	part := func(element reflect.Value) string {
		text, fine := w.element(element, depth+1)
		ok = ok && fine
		if name, _ := w.typeName(element.Type()); v.Kind() != reflect.Struct && strings.HasPrefix(text, name+"{") {
			return text[len(name):]
		}
		return text
	}
	switch k := v.Kind(); {
	case isNil(v):
		return "(" + name + ")(nil)", true
	case k == reflect.Pointer && v.Type().Name() == "":
		if text, ok = w.typed(v.Elem(), depth+1); v.Elem().Kind() == reflect.Struct {
			return "&" + text, ok
		}
		return "new(" + text + ")", ok && v.Elem().Kind() != reflect.Interface
	case k == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]():
		return name + "(" + strconv.Quote(string(v.Bytes())) + ")", true
	case k == reflect.Struct:
		text = parts(v, part, func(field string) string {
			f, _ := v.Type().FieldByName(field)
			ok = ok && (f.IsExported() || f.PkgPath == w.path)
			return field
		}, ": ")
	case k == reflect.Slice || k == reflect.Array || k == reflect.Map:
		text = parts(v, part, nil, ": ")
	default:
		return "", false
	}
	return name + "{" + text + "}", ok
}

// element writes v inside a literal, where its static type is known to the compiler.
func (w *writer) element(v reflect.Value, depth int) (string, bool) {
	v = deep.Exposed(v)
	if _, isHandle := w.handle(v); isHandle {
		return "", false
	}
	if isNil(v) {
		return "nil", true
	}
	if v.Kind() == reflect.Interface {
		return w.typed(v.Elem(), depth)
	}
	if text, ok := constant(v); ok {
		return text, true
	}
	return w.typed(v, depth)
}
