package report

import (
	"reflect"
	"regexp"
	"slices"
	"sync"
)

// shownFields leaves out blank fields and locks, which say nothing about the state.
func shownFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
		return f.Name == "_" || f.Type == reflect.TypeFor[sync.Mutex]() || f.Type == reflect.TypeFor[sync.RWMutex]()
	})
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return v.IsNil()
	}
	return false
}

func isBytes(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]()
}

var (
	// typeNoise matches struct tags, package qualifiers and the numbers of local types.
	typeNoise = regexp.MustCompile(` "(\\.|[^"\\])*"|[\pL\pN_][\pL\pN_./~%-]*\.|·\d+`)
	typeAlias = regexp.MustCompile(`interface \{\}|\[\]uint8\b`)
)

func typeName(t reflect.Type) string {
	name := typeAlias.ReplaceAllStringFunc(typeNoise.ReplaceAllString(t.String(), ""), func(s string) string {
		if s == "[]uint8" {
			return "[]byte"
		}
		return "any"
	})
	return clip(name, lineBudget/2)
}
