package values

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

// A number is a range of one bool, integer or float type. Values are held as on the tape, in an int64.
type number struct {
	lo, hi int64
	label  uint32
	layout // apart, as the compiler keeps only structs of up to four fields in registers
}

type layout struct {
	kind engine.Kind
	size uint8 // in bytes; 0 in the zero number
	nan  bool  // NaN is among the values
}

func isNumber(t reflect.Type) bool { return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Float64 }

// anyNumber returns the whole range of t.
func anyNumber(t reflect.Type) number {
	n := number{label: Label(t), layout: layout{size: uint8(t.Size())}}
	spare := 64 - 8*n.size
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		n.kind, n.hi = engine.Variant, 1
	case kind <= reflect.Int64:
		n.kind, n.lo, n.hi = engine.Int, math.MinInt64>>spare, math.MaxInt64>>spare
	case kind <= reflect.Uintptr:
		n.kind, n.hi = engine.Uint, int64(uint64(math.MaxUint64)>>spare)
	default:
		n.kind, n.lo, n.hi, n.nan = engine.Float, fromFloat(math.Inf(-1)), fromFloat(math.Inf(1)), true
	}
	return n
}

func fromFloat(f float64) int64 { return int64(math.Float64bits(f)) }
func toFloat(v int64) float64   { return math.Float64frombits(uint64(v)) }

func (n number) fill(s *engine.Source, at raw.Addr) {
	switch n.kind {
	case engine.Int:
		n.store(at, s.Int(n.lo, n.hi, n.label))
	case engine.Uint:
		n.store(at, int64(s.Uint(uint64(n.lo), uint64(n.hi), n.label)))
	case engine.Variant:
		n.store(at, int64(s.Index(2, n.label)))
	default:
		f := s.Float(toFloat(n.lo), toFloat(n.hi), n.label)
		if math.IsNaN(f) && !n.nan {
			f = 0 // the bounds are both infinite
		}
		n.store(at, fromFloat(f))
	}
}

func (n layout) store(at raw.Addr, v int64) {
	switch {
	case n.size == 8:
		*raw.As[int64](at) = v
	case n.kind == engine.Float:
		*raw.As[float32](at) = float32(toFloat(v))
	case n.size == 4:
		*raw.As[int32](at) = int32(v)
	case n.size == 2:
		*raw.As[int16](at) = int16(v)
	default:
		*raw.As[int8](at) = int8(v)
	}
}

func (n number) filler() Filler {
	if n.kind == engine.Int && n.size == 8 { // by far the commonest
		lo, hi, label := n.lo, n.hi, n.label
		return func(s *engine.Source, at raw.Addr) { *raw.As[int64](at) = s.Int(lo, hi, label) }
	}
	return n.fill
}

func (n number) empty() bool {
	switch n.kind {
	case engine.Int, engine.Variant:
		return n.lo > n.hi
	case engine.Uint:
		return uint64(n.lo) > uint64(n.hi)
	}
	return toFloat(n.lo) > toFloat(n.hi)
}

func numberFiller(t reflect.Type, l tags.Limits) (Filler, error) {
	n, allowed := anyNumber(t), []string{"min", "max", "oneof"}
	if n.kind == engine.Variant {
		allowed = nil
	}
	if err := allow(t, l, allowed...); err != nil {
		return nil, err
	}
	parse := func(text string) (int64, error) { return n.parse(t, strings.TrimSpace(text)) }
	if l.OneOf != nil {
		return oneOf(t, l.OneOf, parse, n.store)
	}
	if n.kind == engine.Float && !l.IsZero() { // a limited float is finite unless its tag says otherwise
		largest := math.MaxFloat64
		if n.size == 4 {
			largest = math.MaxFloat32
		}
		n.lo, n.hi, n.nan = fromFloat(-largest), fromFloat(largest), false
	}
	if err := bounds(l, parse, &n.lo, &n.hi); err != nil {
		return nil, err
	}
	if n.empty() {
		return nil, crossed("min", l.Min, "max", l.Max)
	}
	return n.filler(), nil
}

func (n number) parse(t reflect.Type, text string) (int64, error) {
	if t == reflect.TypeFor[time.Duration]() {
		d, err := time.ParseDuration(text)
		if err != nil {
			return 0, fmt.Errorf("%q is not a duration; write it with a unit, as in 250ms or 1h30m", text)
		}
		return int64(d), nil
	}
	base := 0
	if strings.Trim(text, "+-0123456789") == "" {
		base = 10 // a leading zero does not mean octal
	}
	switch bits := t.Bits(); n.kind {
	case engine.Int:
		if v, err := strconv.ParseInt(text, base, bits); err == nil {
			return v, nil
		}
		return 0, fmt.Errorf("%q does not fit %v; use a whole number from %d to %d", text, t, anyNumber(t).lo, anyNumber(t).hi)
	case engine.Uint:
		if v, err := strconv.ParseUint(text, base, bits); err == nil {
			return int64(v), nil
		}
		return 0, fmt.Errorf("%q does not fit %v; use a whole number from 0 to %d", text, t, uint64(anyNumber(t).hi))
	default:
		if f, err := strconv.ParseFloat(text, bits); err == nil && !math.IsNaN(f) {
			return fromFloat(f), nil
		}
		return 0, fmt.Errorf("%q does not fit %v; use a number in its range, such as 0.5", text, t)
	}
}

func complexFiller[P float32 | float64](t reflect.Type) Filler {
	part, label := anyNumber(reflect.TypeFor[P]()), Label(t)
	return func(s *engine.Source, at raw.Addr) {
		s.OpenGroup(label)
		part.fill(s, at)
		part.fill(s, at.Add(uintptr(part.size)))
		s.Close()
	}
}
