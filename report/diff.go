package report

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kr/pretty"
)

const (
	sideBySide     = 60 // values this wide need no diff
	maxDifferences = 12
	sideBudget     = 80
	maxCompared    = 1 << 22 // values, to bound the time
	maxDiffDepth   = 10_000
	maxFlat        = 1 << 12 // elements given to pretty, which cannot be stopped early
)

// Diff lists differences between large values, each as "path: got != want".
// It returns nil if both are short and tell themselves apart side by side.
func (p Printer) Diff(got, want reflect.Value) []string {
	if a, b := p.Value(got), p.Value(want); a != b && max(width(a), width(b)) <= sideBySide {
		return nil
	}
	d := differ{Printer: p, methods: new(methods), fuel: new(maxCompared), room: maxDifferences + 1}
	d.compare(got, want)
	if len(d.found) > maxDifferences {
		d.found[maxDifferences] = "… and more differences"
	} else if *d.fuel <= 0 {
		d.found = append(d.found, "… the rest is too large to compare")
	}
	return d.found
}

// A differ pairs the parts of two values. pretty.Diff gets only flat ones: it overflows the stack on
// cyclic maps, is quadratic in keys, and says no more of unequal slices than their lengths.
type differ struct {
	Printer
	methods *methods
	fuel    *int
	room    int // for differences
	path    []any
	seen    map[[2]reference]bool
	found   []string
}

func (d *differ) done() bool { return len(d.found) >= d.room || *d.fuel <= 0 }

// note records a difference. Steps of the path are formatted only now, as most lead to none.
func (d *differ) note(suffix, text string) {
	if len(d.found) >= d.room {
		return
	}
	var path strings.Builder
	for _, step := range d.path {
		switch step := step.(type) {
		case string:
			path.WriteString("." + step)
		case int:
			fmt.Fprintf(&path, "[%d]", step)
		case reflect.Value:
			path.WriteString("[" + d.show(step, elided) + "]")
		}
	}
	if where := strings.TrimPrefix(path.String()+suffix, "."); where != "" {
		text = clip(where, lineBudget/2) + ": " + text
	}
	d.found = append(d.found, text)
}

func (d *differ) walker(budget int) *walker {
	return &walker{Printer: d.Printer, methods: d.methods, budget: budget}
}

func (d *differ) show(v reflect.Value, how typing) string {
	return d.walker(sideBudget).walk(v, how).line()
}

func (d *differ) differ(suffix string, a, b reflect.Value, how typing) {
	d.note(suffix, d.show(a, how)+" != "+d.show(b, how))
}

func (d *differ) descend(step any, a, b reflect.Value) {
	d.path = append(d.path, step)
	d.compare(a, b)
	d.path = d.path[:len(d.path)-1]
}

func (d *differ) equal(a, b reflect.Value) bool {
	probe := differ{Printer: d.Printer, methods: d.methods, fuel: d.fuel, room: 1}
	probe.compare(a, b)
	return len(probe.found) == 0
}

func (d *differ) compare(a, b reflect.Value) {
	if *d.fuel--; len(d.path) > maxDiffDepth {
		*d.fuel = 0
	}
	if d.done() {
		return
	}
	a, b = concrete(a), concrete(b)
	if !a.IsValid() || !b.IsValid() {
		if a.IsValid() != b.IsValid() {
			d.differ("", a, b, dynamic)
		}
		return
	}
	if d.compareDescriptions(a, b) {
		return
	}
	switch {
	case a.Type() != b.Type():
		d.differ("", a, b, dynamic)
	case isNil(a) != isNil(b):
		d.differ("", a, b, named)
	case !isNil(a) && !d.revisits(a, b):
		d.compareParts(a, b)
	}
}

func concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return expose(v).Elem()
	}
	return v
}

// compareDescriptions goes by the names and methods that print values, and reports whether they
// settle the matter.
func (d *differ) compareDescriptions(a, b reflect.Value) bool {
	if isPredeclared(a.Type()) && isPredeclared(b.Type()) {
		return false
	}
	w := d.walker(maxCompared)
	x, aOK := w.describe(expose(a))
	y, bOK := w.describe(expose(b))
	if !aOK && !bOK {
		return false
	}
	*d.fuel -= 20 + (len(x)+len(y))/8
	switch {
	case x == y:
		return d.isOpaque(expose(a))
	case len(x) > sideBudget && len(y) > sideBudget:
		d.compareText(x, y)
	default:
		d.differ("", a, b, named)
	}
	return true
}

// isOpaque reports whether the insides of v may differ in a value that is equal to it.
// Otherwise a String method may be hiding the very difference that we are looking for.
func (d *differ) isOpaque(v reflect.Value) bool {
	if _, ok := d.name(v); ok {
		return true
	}
	t := v.Type()
	if t.Kind() != reflect.Pointer {
		t = reflect.PointerTo(t)
	}
	_, hasEqual := t.MethodByName("Equal")
	return hasEqual || t.Implements(reflect.TypeFor[error]())
}

func (d *differ) revisits(a, b reflect.Value) bool {
	x, ok := referenceTo(a)
	if !ok {
		return false
	}
	y, _ := referenceTo(b)
	pair := [2]reference{x, y}
	if x == y || d.seen[pair] {
		return true
	}
	if d.seen == nil {
		d.seen = map[[2]reference]bool{}
	}
	d.seen[pair] = true
	*d.fuel -= 4
	return false
}

func (d *differ) compareParts(a, b reflect.Value) {
	switch a.Kind() {
	case reflect.Pointer:
		d.descend(nil, a.Elem(), b.Elem())
	case reflect.Struct:
		a, b = expose(a), expose(b)
		for _, f := range shownFields(a.Type()) {
			d.descend(f.Name, expose(a.FieldByIndex(f.Index)), expose(b.FieldByIndex(f.Index)))
		}
	case reflect.Slice, reflect.Array:
		d.compareLists(a, b)
	case reflect.Map:
		d.compareMaps(a, b)
	case reflect.String:
		d.compareText(a.String(), b.String())
	case reflect.Func, reflect.Chan, reflect.UnsafePointer: // only their addresses could differ
	default:
		if w := d.walker(0); !a.Equal(b) && w.scalar(a) != w.scalar(b) { // NaN prints alike
			d.note("", w.scalar(a)+" != "+w.scalar(b))
		}
	}
}

// compareText shows long texts from just before they part.
func (d *differ) compareText(a, b string) {
	if a == b {
		return
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from, suffix := 0, ""
	if same > minText {
		from = len(prefix(a, same-minText/3))
		suffix = fmt.Sprintf("[%d:]", from)
	}
	d.differ(suffix, reflect.ValueOf(a[from:]), reflect.ValueOf(b[from:]), elided)
}

func (d *differ) compareLists(a, b reflect.Value) {
	m, n := a.Len(), b.Len()
	switch {
	case isBytes(a):
		d.compareText(string(a.Bytes()), string(b.Bytes()))
	case m != n:
		// Without their common ends, an insertion or a loss stands out.
		d.note("", fmt.Sprintf("length %d != %d", m, n))
		from := 0
		for from < min(m, n) && !d.done() && d.equal(a.Index(from), b.Index(from)) {
			from++
		}
		for from < min(m, n) && !d.done() && d.equal(a.Index(m-1), b.Index(n-1)) {
			m, n = m-1, n-1
		}
		if !d.done() {
			d.differ(fmt.Sprintf("[%d:]", from), a.Slice(from, m), b.Slice(from, n), elided)
		}
	case n <= maxFlat && isFlat(a.Type().Elem()) && a.CanInterface() && b.CanInterface():
		*d.fuel -= n
		for _, line := range pretty.Diff(a.Interface(), b.Interface()) {
			index, text, _ := strings.Cut(line, ": ")
			d.note(index, text)
		}
	default:
		for i := 0; i < n && !d.done(); i++ {
			d.descend(i, a.Index(i), b.Index(i))
		}
	}
}

func isPredeclared(t reflect.Type) bool { return t.Name() != "" && t.PkgPath() == "" }

// isFlat reports whether pretty prints and compares values of type t just as we do.
func isFlat(t reflect.Type) bool {
	return isPredeclared(t) && reflect.Bool <= t.Kind() && t.Kind() <= reflect.Uintptr
}

func (d *differ) compareMaps(a, b reflect.Value) {
	if *d.fuel -= a.Len() + b.Len(); max(a.Len(), b.Len()) > maxSorted {
		if a.Len() != b.Len() {
			d.note("", fmt.Sprintf("length %d != %d", a.Len(), b.Len()))
		}
		*d.fuel = 0
		return
	}
	// Keys that hold pointers or NaN cannot be looked up, so they pair by their text.
	w := d.walker(1)
	pairs, unpaired := w.entries(a), map[string][]entry{}
	others := slices.DeleteFunc(w.entries(b), func(e entry) bool { return a.MapIndex(e.key).IsValid() })
	for _, e := range others {
		key := d.show(e.key, elided)
		unpaired[key] = append(unpaired[key], e)
	}
	take := func(key reflect.Value) (reflect.Value, bool) {
		text := d.show(key, elided)
		queue := unpaired[text]
		if len(queue) == 0 {
			return reflect.Value{}, false
		}
		unpaired[text] = queue[1:]
		return queue[0].value, true
	}
	for _, e := range pairs {
		if d.done() {
			return
		}
		if other := b.MapIndex(e.key); other.IsValid() {
			d.descend(e.key, e.value, other)
		} else if other, ok := take(e.key); ok {
			d.descend(e.key, e.value, other)
		} else {
			d.note("["+d.show(e.key, elided)+"]", d.show(e.value, elided)+" != (missing)")
		}
	}
	for _, e := range others {
		if d.done() {
			return
		}
		if value, ok := take(e.key); ok {
			d.note("["+d.show(e.key, elided)+"]", "(missing) != "+d.show(value, elided))
		}
	}
}
