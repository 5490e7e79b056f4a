package deep

import (
	"maps"
	"reflect"
	"unsafe"
)

type slotKind uint8

const (
	// Assignment copies these.
	bytesSlot slotKind = iota
	stringSlot
	identitySlot // shared or immutable

	arraySlot
	pointerSlot
	sliceSlot
	mapSlot
	interfaceSlot
	syncMapSlot
	scratchSlot // tied to its address, and safe to start again from zero
	opaqueSlot  // cannot be copied
)

// A slot is one part of a value; nested structs are flattened into their slots.
type slot struct {
	kind         slotKind
	offset, size uintptr
	path         string // from the enclosing value, like ".store.done"
	what         string // describes an opaque slot
	own          *plan  // of the slot's type
	elem         *plan  // of its pointee or elements
	entry        *entryPlan
}

// A plan is what the walks need to know about one type.
type plan struct {
	typ   reflect.Type
	size  uintptr
	slots []slot // all of the value but its padding
	links []slot // the slots that assignment does not copy
	unit  *plan  // the innermost element of an array; otherwise the plan itself

	pointerFree bool
	direct      bool // an interface holds the value itself, not its address
	isError     bool

	pointerWord, slicePointerWord unsafe.Pointer // the type words of *T and *[]T
}

// An entryPlan lays out one key and one value of a map, side by side.
type entryPlan struct {
	key, value  *plan
	valueOffset uintptr
	size        uintptr
	sliceType   reflect.Type
	native      *nativeMap // nil for most types
}

func (p *plan) flat() bool { return len(p.links) == 0 }

// pointee returns the plan of what a pointer type points to, or nil if such
// pointers are not followed.
func (p *plan) pointee() *plan {
	if p.flat() || p.links[0].kind != pointerSlot || p.links[0].elem.size == 0 {
		return nil
	}
	return p.links[0].elem
}

type planCache map[unsafe.Pointer]*plan

func (c *Copier) plan(t reflect.Type) *plan {
	if p := (*c.plans.Load())[typeWord(t)]; p != nil {
		return p
	}
	c.compiling.Lock()
	defer c.compiling.Unlock()
	comp := compiler{c.shared, maps.Clone(*c.plans.Load())}
	p := comp.plan(t)
	c.plans.Store(&comp.plans)
	return p
}

type compiler struct {
	shared Shared
	plans  planCache
}

// plan returns t's plan, which is still incomplete if t is recursive and being compiled.
func (c *compiler) plan(t reflect.Type) *plan {
	p := c.plans[typeWord(t)]
	if p == nil {
		p = c.empty(t)
		c.plans[typeWord(t)] = p
		for inner := t; inner.Kind() == reflect.Array; inner = inner.Elem() {
			p.unit = c.plan(inner.Elem())
		}
		c.add(p, t, 0, "")
	}
	return p
}

func (c *compiler) empty(t reflect.Type) *plan {
	p := &plan{
		typ:              t,
		size:             t.Size(),
		pointerFree:      pointerFree(t),
		direct:           t.Kind() != reflect.Interface && t.Size() == wordSize && dataWord(reflect.Zero(t).Interface()) == nil,
		isError:          t.Implements(reflect.TypeFor[error]()),
		pointerWord:      typeWord(reflect.PointerTo(t)),
		slicePointerWord: typeWord(reflect.PointerTo(reflect.SliceOf(t))),
	}
	p.unit = p
	return p
}

func (c *compiler) entry(key, value reflect.Type) *entryPlan {
	t := reflect.StructOf([]reflect.StructField{{Name: "Key", Type: key}, {Name: "Value", Type: value}})
	return &entryPlan{c.plan(key), c.plan(value), t.Field(1).Offset, t.Size(), reflect.SliceOf(t), nativeFor(key, value)}
}

// add appends to p the slots of a t at offset.
func (c *compiler) add(p *plan, t reflect.Type, offset uintptr, path string) {
	s := slot{offset: offset, size: t.Size(), path: path, what: opaque(t)}
	switch {
	case s.size == 0:
		return
	case t.Kind() == reflect.String:
		s.kind = stringSlot
	case immutable(t), c.shared.Type != nil && c.shared.Type(t) && !Flat(t):
		s.kind = identitySlot
	case s.what != "":
		s.kind = opaqueSlot
	case typeName(t) == "sync.Map":
		s.kind, s.entry = syncMapSlot, c.entry(reflect.TypeFor[any](), reflect.TypeFor[any]())
	case t.Kind() == reflect.Struct:
		c.addFields(p, t, offset, path)
		return
	case t.Kind() == reflect.Array:
		// A plan of its own, since the cached one may be incomplete.
		elem := c.empty(t.Elem())
		c.add(elem, t.Elem(), 0, "")
		if !elem.dense() {
			s.kind, s.elem = arraySlot, elem
		}
	case t.Kind() == reflect.Pointer:
		s.kind, s.elem = pointerSlot, c.plan(t.Elem())
	case t.Kind() == reflect.Slice:
		s.kind, s.elem = sliceSlot, c.plan(t.Elem())
	case t.Kind() == reflect.Map:
		s.kind, s.entry = mapSlot, c.entry(t.Key(), t.Elem())
	case t.Kind() == reflect.Interface:
		s.kind = interfaceSlot
	}
	if s.kind > arraySlot {
		s.own = c.plan(t)
	}
	p.append(s)
}

func (c *compiler) addFields(p *plan, t reflect.Type, base uintptr, path string) {
	for f := range t.Fields() {
		offset, path := base+f.Offset, path+"."+f.Name
		switch {
		case f.Name == "_":
		case c.shared.Field != nil && c.shared.Field(f) && !Flat(f.Type):
			p.append(slot{kind: identitySlot, offset: offset, size: f.Type.Size()})
		case scratch(t, f):
			p.append(slot{kind: scratchSlot, offset: offset, own: c.plan(f.Type)})
		default:
			c.add(p, trueType(t, f), offset, path)
		}
	}
}

func (p *plan) append(s slot) {
	if n := len(p.slots); n > 0 && s.kind == bytesSlot {
		if last := &p.slots[n-1]; last.kind == bytesSlot && last.offset+last.size == s.offset {
			last.size += s.size
			return
		}
	}
	p.slots = append(p.slots, s)
	if s.kind > arraySlot || s.kind == arraySlot && !s.elem.flat() {
		p.links = append(p.links, s)
	}
}

// dense reports whether a value is nothing but its bytes, with no padding.
func (p *plan) dense() bool {
	return len(p.slots) == 1 && p.slots[0].kind == bytesSlot && p.slots[0].size == p.size
}

func pointerFree(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return pointerFree(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !pointerFree(f.Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128
}
