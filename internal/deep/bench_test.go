package deep_test

import (
	"reflect"
	"testing"
)

func eachShape(b *testing.B, run func(v reflect.Value)) {
	type flat struct {
		a, b int
		s    string
	}
	type queue struct {
		items []int
		limit int
	}
	for _, shape := range []struct {
		name  string
		value any
	}{
		{"flat", &flat{1, 2, "a"}},
		{"slice", &queue{[]int{1, 2, 3, 4}, 8}},
		{"strings", &struct{ s []string }{[]string{"a", "b", "c"}}},
		{"map", &struct{ m map[string]int }{map[string]int{"a": 1, "b": 2, "c": 3, "d": 4}}},
		{"map of slices", &struct{ m map[int][]int }{map[int][]int{1: {1}, 2: {2}, 3: {3}, 4: {4}}}},
		{"100 links", chain(100)},
	} {
		b.Run(shape.name, func(b *testing.B) {
			b.ReportAllocs()
			v := reflect.ValueOf(shape.value)
			for b.Loop() {
				run(v)
			}
		})
	}
}

func BenchmarkClone(b *testing.B) { eachShape(b, func(v reflect.Value) { copier.Clone(v) }) }

func BenchmarkFingerprint(b *testing.B) {
	var buf []byte
	eachShape(b, func(v reflect.Value) { buf, _ = copier.Fingerprint(buf[:0], v) })
}

// BenchmarkMillionLinks stands apart since its heap would slow the others' collections.
func BenchmarkMillionLinks(b *testing.B) {
	v := reflect.ValueOf(chain(1_000_000))
	for b.Loop() {
		copier.Clone(v)
	}
}
