package call

import (
	"errors"
	"fmt"
	"math/rand"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/quick"
)

type mixed struct {
	A int8
	B string
	C uint16
	D bool
}

// grow moves the stack and runs the collector while arguments are in registers or spilled.
func grow(n int) int {
	var pad [128]int
	if n == 0 {
		runtime.GC()
		return 0
	}
	return grow(n-1) + pad[n%128]
}

func TestCallsAgreeWithReflect(t *testing.T) {
	captured := "closure"
	for _, fn := range []any{
		func() string { return captured },
		func(a int8, b uint8, c int16) (int64, uint64, int64) { return int64(a), uint64(b), int64(c) },
		func(a bool, b int32, c uint32) (int8, bool, uint16, int32) { return int8(b), !a, uint16(c), b },
		func(m mixed, n int8) mixed { m.A += n; m.B += "x"; return m },
		func(s string, b []byte) ([]byte, error) { return append([]byte(s), b...), errors.New(s) },
		func(m map[string]int, p *int) (*int, map[string]int) { grow(200); return p, m },
		func(a, b, c, d, e, f, g, h, i int) int { grow(200); return a + 2*b + 3*c + d ^ e + f - g + h*i },
		func(a, b, c, d, e, f, g, h, i, j int) int { return a + b + c + d + e + f + g + h + i - j },
		func(a, b, c string) (string, string, string) { return c, b, a },
		func(f float32, n int, g float64) (float64, int) { return g - float64(f), n },
		func(a, b float32, s string, c float64) (float32, string, float64) {
			grow(200)
			return b, s, c + float64(a)
		},
		func(a, b, c, d, e float64) (float64, float64, float64) { return e, c, a },
		func(a [2]int, _ struct{}, n int8) int { return a[1] + int(n) },
		func(sep string, parts ...string) any { return strings.Join(parts, sep) },
	} {
		v := reflect.ValueOf(fn)
		t.Run(v.Type().String(), func(t *testing.T) {
			layout := NewLayout(slices.Collect(v.Type().Ins()), slices.Collect(v.Type().Outs()))
			f, arena, rng := Bind(v, layout), NewArena(layout, 1), rand.New(rand.NewSource(1))
			for range 40 {
				frame := arena.Peek()
				arena.Keep()
				var args []reflect.Value
				for _, slot := range layout.In {
					arg, _ := quick.Value(slot.Type, rng)
					slot.Value(frame).Set(arg)
					args = append(args, arg)
				}
				f.Call(frame)
				call := v.Call
				if v.Type().IsVariadic() {
					call = v.CallSlice
				}
				for i, want := range call(args) {
					if got := layout.Out[i].Value(frame); !reflect.DeepEqual(got.Interface(), want.Interface()) {
						t.Fatalf("result %d of %v: got %v, want %v", i, args, got, want)
					}
				}
			}
		})
	}
}

func TestCallsWithoutResultsSeeTheirArguments(t *testing.T) {
	var seen string
	v := reflect.ValueOf(func(a int8, b bool, c int16) { seen = fmt.Sprint(a, b, c) })
	layout := NewLayout(slices.Collect(v.Type().Ins()), nil)
	frame := layout.New(1)
	layout.In[0].Value(frame).SetInt(-3)
	layout.In[2].Value(frame).SetInt(-300)
	new(Bind(v, layout)).Call(frame)
	if seen != "-3 false -300" {
		t.Errorf("saw %q", seen)
	}
}

func TestArenaKeepsFramesApartAndReusesThem(t *testing.T) {
	layout := NewLayout([]reflect.Type{reflect.TypeFor[int]()}, nil)
	arena := NewArena(layout, 3)
	fill := func(check bool) {
		arena.Reset()
		for i := range 1000 {
			last := layout.In[0].Value(arena.Peek().Add(2 * layout.Size()))
			arena.Keep()
			if check && last.Int() != int64(i) {
				t.Fatalf("frame %d holds %d", i, last.Int())
			}
			last.SetInt(int64(i))
		}
	}
	fill(false)
	fill(true)
}
