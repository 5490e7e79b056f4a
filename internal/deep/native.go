package deep

import (
	"maps"
	"reflect"
	"unsafe"
)

// A nativeMap handles maps of integers and strings, the stuff of most models,
// through a Go type with the same layout and hash. That is several times faster
// than reflection.
type nativeMap struct {
	clone   func(m unsafe.Pointer) unsafe.Pointer
	entries func(m unsafe.Pointer) (data unsafe.Pointer, count int)
}

// nativeFor returns nil if no native type stands for map[key]value.
func nativeFor(key, value reflect.Type) *nativeMap {
	switch {
	case key.Kind() == reflect.String:
		return nativeWithKey[string](value)
	case integerLike[uint](key):
		return nativeWithKey[uint](value)
	case integerLike[uint8](key):
		return nativeWithKey[uint8](value)
	}
	return nil
}

func nativeWithKey[K comparable](value reflect.Type) *nativeMap {
	switch {
	case value.Kind() == reflect.String:
		return native[K, string]()
	case integerLike[uint](value):
		return native[K, uint]()
	case integerLike[uint8](value):
		return native[K, uint8]()
	case value.Kind() == reflect.Struct && value.NumField() == 0:
		return native[K, struct{}]()
	}
	return nil
}

// integerLike reports whether t is an integer or bool of T's size.
func integerLike[T uint | uint8](t reflect.Type) bool {
	return t.Kind() <= reflect.Uintptr && t.Size() == unsafe.Sizeof(T(0))
}

func native[K comparable, V any]() *nativeMap {
	type entry struct {
		key   K
		value V
	}
	return &nativeMap{
		clone: func(word unsafe.Pointer) unsafe.Pointer {
			m := maps.Clone(*(*map[K]V)(unsafe.Pointer(&word)))
			return *(*unsafe.Pointer)(unsafe.Pointer(&m))
		},
		entries: func(word unsafe.Pointer) (unsafe.Pointer, int) {
			m := *(*map[K]V)(unsafe.Pointer(&word))
			all := make([]entry, 0, len(m))
			for k, v := range m {
				all = append(all, entry{k, v})
			}
			return unsafe.Pointer(unsafe.SliceData(all)), len(all)
		},
	}
}
