package deep

import (
	"bytes"
	"slices"
	"unsafe"
)

// This file puts the entries of a map in an order that depends on their
// contents alone. Entries that it cannot tell apart stay in the map's own order:
// then like values may get different fingerprints, but never the reverse.

// sketchSlots bounds the work of telling one entry from the others.
const sketchSlots = 64

// A span locates the sort key of an entry in a buffer.
type span struct{ start, end, entry int }

func sortSpans(spans []span, buf []byte) {
	slices.SortFunc(spans, func(a, b span) int { return bytes.Compare(buf[a.start:a.end], buf[b.start:b.end]) })
}

// appendFlat sorts entries by their own encodings.
func (all entries) appendFlat(buf []byte) []byte {
	base := len(buf)
	spans := make([]span, 0, 16)
	for i := range all.count {
		start := len(buf)
		buf = all.value.appendFlat(all.key.appendFlat(buf, all.keyAt(i), 1), all.valueAt(i), 1)
		spans = append(spans, span{start, len(buf), i})
	}
	sortSpans(spans, buf)
	sorted := len(buf)
	for _, s := range spans {
		buf = append(buf, buf[s.start:s.end]...)
	}
	return append(buf[:base], buf[sorted:]...)
}

// entries sorts entries by sketches, since encoding them would number what they point to.
func (e *encoder) entries(buf []byte, all entries) []byte {
	base := len(buf)
	spans := make([]span, 0, 16)
	for i := range all.count {
		start, budget := len(buf), sketchSlots
		if all.key.flat() {
			buf = all.key.appendFlat(buf, all.keyAt(i), 1)
		} else {
			buf = e.sketch(buf, all.key, all.keyAt(i), 1, &budget)
		}
		budget = sketchSlots
		buf = e.sketch(buf, all.value, all.valueAt(i), 1, &budget)
		spans = append(spans, span{start, len(buf), i})
	}
	sortSpans(spans, buf)
	buf = buf[:base]
	for _, s := range spans {
		buf = e.values(buf, all.key, all.keyAt(s.entry), 1)
		buf = e.values(buf, all.value, all.valueAt(s.entry), 1)
	}
	return buf
}

// sketch appends the first slots that count values reach, and the numbers of known nodes.
func (e *encoder) sketch(buf []byte, p *plan, base unsafe.Pointer, count int, budget *int) []byte {
	for i := 0; i < count*len(p.slots) && *budget > 0; i++ {
		*budget--
		s := &p.slots[i%len(p.slots)]
		addr := unsafe.Add(base, uintptr(i/len(p.slots))*p.size+s.offset)
		switch s.kind {
		case bytesSlot, stringSlot, identitySlot:
			buf = s.appendFlat(buf, addr)
		case arraySlot:
			buf = e.sketch(buf, s.elem, addr, int(s.size/s.elem.size), budget)
		case pointerSlot:
			target := *(*unsafe.Pointer)(addr)
			if target == nil {
				buf = append(buf, 0)
				continue
			}
			number := e.number(node{src: target, plan: s.elem, count: 1, walk: 1})
			if buf = appendInt(buf, 2+number); number < 0 {
				buf = e.sketch(buf, s.elem, target, 1, budget)
			}
		case sliceSlot:
			h := (*sliceHeader)(addr)
			buf = e.sketch(appendInt(buf, h.len), s.elem, h.data, min(h.len, sketchSlots), budget)
		case mapSlot:
			buf = appendInt(buf, s.own.at(addr).Len())
		case interfaceSlot:
			held, word := e.copier.dynamic(s, addr)
			if held == nil {
				buf = appendWord(buf, nil)
				continue
			}
			if addr = unsafe.Pointer(word); !held.direct {
				addr = *word
			}
			buf = e.sketch(appendWord(buf, typeWord(held.typ)), held, addr, 1, budget)
		}
	}
	return buf
}
