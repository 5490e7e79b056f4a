package values

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/hegel/hegel/engine"
	"github.com/hegel/hegel/internal/raw"
	"github.com/hegel/hegel/internal/tags"
)

// A compiler turns one type, and those within it, into Fillers.
type compiler struct {
	scope   *Scope
	fillers map[reflect.Type]*Filler // of types with no limits; nil behind the pointer until finished
	path    Path                     // to the part being compiled; left there by an error
	parts   []reflect.Type           // as in a plan
}

func (sc *Scope) compile(t reflect.Type, l tags.Limits) *plan {
	c := compiler{scope: sc, fillers: map[reflect.Type]*Filler{}}
	fill, err := c.filler(t, l)
	if err != nil {
		return &plan{err: c.path.Locate(t.String(), t.Name() != "", err)}
	}
	return &plan{fill: fill, parts: c.parts}
}

func (c *compiler) override(t reflect.Type) Filler {
	if !slices.Contains(c.parts, t) {
		c.parts = append(c.parts, t)
	}
	return c.scope.override(t)
}

// part compiles a field, element or key.
func (c *compiler) part(step string, t reflect.Type, l tags.Limits) (Filler, error) {
	c.path = append(c.path, step)
	fill, err := c.filler(t, l)
	if err == nil {
		c.path = c.path[:len(c.path)-1]
	}
	return fill, err
}

func (c *compiler) filler(t reflect.Type, l tags.Limits) (Filler, error) {
	if !l.IsZero() {
		if bottomless(t) && !usedUpBy(t, l) {
			return nil, fmt.Errorf("%v holds nothing that its limits could apply to; remove them", t)
		}
		return c.byKind(t, l)
	}
	if fill := c.override(t); fill != nil {
		return fill, nil
	}
	fill, begun := c.fillers[t]
	switch {
	case !begun:
		fill = new(Filler)
		c.fillers[t] = fill
		var err error
		*fill, err = c.byKind(t, l)
		return *fill, err
	case *fill == nil: // the type is recursive
		return func(s *engine.Source, at raw.Addr) { (*fill)(s, at) }, nil
	}
	return *fill, nil
}

// bottomless reports whether t has elements all the way down, as "type List []List" does.
func bottomless(t reflect.Type) bool {
	var seen []reflect.Type
	for ; !slices.Contains(seen, t); t = t.Elem() {
		if k := t.Kind(); k != reflect.Pointer && k != reflect.Slice && k != reflect.Array && k != reflect.Map {
			return false
		}
		seen = append(seen, t)
	}
	return true
}

// usedUpBy reports whether l limits only the length of t itself, and leaves nothing for its elements.
func usedUpBy(t reflect.Type, l tags.Limits) bool {
	l.MinLen, l.MaxLen = "", ""
	return l.IsZero() && (t.Kind() == reflect.Slice || t.Kind() == reflect.Map)
}

func (c *compiler) byKind(t reflect.Type, l tags.Limits) (Filler, error) {
	switch kind := t.Kind(); {
	case isNumber(t):
		return numberFiller(t, l)
	case kind == reflect.String:
		return stringFiller(t, l)
	case kind == reflect.Slice:
		return c.slice(t, l)
	case kind == reflect.Array:
		return c.array(t, l)
	case kind == reflect.Map:
		return c.mapOf(t, l)
	case kind == reflect.Pointer:
		return c.pointer(t, l)
	case kind == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]()):
		return timeFiller(t, l)
	case !l.IsZero():
		return nil, allow(t, l)
	case kind == reflect.Complex64:
		return complexFiller[float32](t), nil
	case kind == reflect.Complex128:
		return complexFiller[float64](t), nil
	case kind == reflect.Struct && !opaque(t):
		return c.structOf(t)
	case kind == reflect.Interface && t.NumMethod() == 0:
		return anyFiller(t), nil
	}
	return nil, c.path.Refuse(t.String())
}

func opaque(t reflect.Type) bool {
	return Opaque(t.PkgPath()) && slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return !f.IsExported() })
}

func (c *compiler) structOf(t reflect.Type) (Filler, error) {
	type member struct {
		offset uintptr
		fill   Filler
	}
	var members []member
	for field := range t.Fields() {
		tag, err := tags.Parse(field.Tag)
		if err != nil {
			c.path = append(c.path, "."+field.Name)
			return nil, err
		}
		if tag.Skip || field.Name == "_" || LeftZero(t.PkgPath()) {
			continue
		}
		fill, err := c.part("."+field.Name, field.Type, tag.Limits)
		if err != nil {
			return nil, err
		}
		members = append(members, member{field.Offset, fill})
	}
	label, gaps := Label(t), len(members) < t.NumField()
	return func(s *engine.Source, at raw.Addr) {
		if gaps {
			at.Value(t).SetZero()
		}
		s.OpenGroup(label)
		for _, m := range members {
			m.fill(s, at.Add(m.offset))
		}
		s.Close()
	}, nil
}

func (c *compiler) pointer(t reflect.Type, l tags.Limits) (Filler, error) {
	elem, label := t.Elem(), Label(t)
	fill, err := c.filler(elem, l)
	return func(s *engine.Source, at raw.Addr) {
		var p raw.Addr
		if s.OpenOption(label) {
			p = raw.OfValue(reflect.New(elem).Elem())
			fill(s, p)
		}
		s.Close()
		store(at, p) // an Addr is laid out as a pointer
	}, err
}

func anyFiller(t reflect.Type) Filler {
	label, intLabel := Label(t), Label(reflect.TypeFor[int]())
	word := text{length: length{0, 4}, ascii: printable[:26], label: mix(label, "string")}
	return func(s *engine.Source, at raw.Addr) {
		if s.OpenVariant(2, label) == 0 {
			store[any](at, int(s.Int(-100, 100, intLabel)))
		} else {
			store[any](at, word.draw(s))
		}
		s.Close()
	}
}
