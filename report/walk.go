package report

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

const (
	maxDepth  = 24
	maxSorted = 1 << 17 // entries of a map; a larger one shows only its size
	keyBudget = 60      // for the text by which compound keys are sorted
	minText   = 24      // bytes of a string that show however little budget is left
)

// typing says how much of a value's type its place leaves unsaid.
type typing int

const (
	elided  typing = iota // in a field or element: {1, 2}
	named                 // at the top or behind a pointer: []int{1, 2}
	dynamic               // in an interface, where scalars need it too: int8(1)
)

// A walker turns a value into nodes until its budget of bytes is spent.
type walker struct {
	Printer
	methods *methods
	budget  int
	depth   int
	path    []reference // being printed, to catch cycles
	sorting bool        // printing a key only to sort it, so maps within are left out
}

// A reference identifies what a pointer, map or slice refers to.
type reference struct {
	address uintptr
	length  int
	typ     reflect.Type
}

func referenceTo(v reflect.Value) (reference, bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map:
		return reference{v.Pointer(), 0, v.Type()}, true
	case reflect.Slice:
		return reference{v.Pointer(), v.Len(), v.Type()}, true
	}
	return reference{}, false
}

func (w *walker) leaf(text string) node {
	w.budget -= len(text) + len(", ")
	return node{text: text}
}

func (w *walker) walk(v reflect.Value, how typing) node {
	if v.Kind() == reflect.Interface {
		v, how = expose(v).Elem(), dynamic
	}
	if !v.IsValid() {
		return w.leaf("nil")
	}
	v = expose(v)
	if text, ok := w.describe(v); ok {
		return w.leaf(text)
	}
	if isNil(v) {
		if how == dynamic {
			return w.leaf("(" + typeName(v.Type()) + ")(nil)")
		}
		return w.leaf("nil")
	}
	if ref, ok := referenceTo(v); ok {
		if slices.Contains(w.path, ref) {
			return w.leaf("<cycle>")
		}
		w.path = append(w.path, ref)
		defer func() { w.path = w.path[:len(w.path)-1] }()
	}
	if w.depth++; w.depth > maxDepth {
		w.depth--
		return w.leaf("…")
	}
	defer func() { w.depth-- }()

	switch v.Kind() {
	case reflect.Pointer:
		n := w.walk(v.Elem(), named)
		n.text = "&" + n.text
		return n
	case reflect.Struct:
		fields := shownFields(v.Type())
		return w.compound(v, how, len(fields), len(fields), func(i int) (string, reflect.Value) {
			return w.leaf(fields[i].Name).text, v.FieldByIndex(fields[i].Index)
		})
	case reflect.Map:
		entries := w.entries(v)
		return w.compound(v, how, v.Len(), len(entries), func(i int) (string, reflect.Value) {
			return w.walk(entries[i].key, elided).line(), entries[i].value
		})
	case reflect.Slice, reflect.Array:
		if isBytes(v) {
			return w.leaf(typeName(v.Type()) + "(" + w.quote(string(v.Bytes()[:min(v.Len(), blockBudget+1)]), v.Len()) + ")")
		}
		return w.compound(v, how, v.Len(), v.Len(), func(i int) (string, reflect.Value) { return "", v.Index(i) })
	case reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return w.leaf("<" + typeName(v.Type()) + ">")
	}
	text := w.scalar(v)
	if t := v.Type(); how == dynamic && !slices.Contains(literalTypes, t) {
		text = typeName(t) + "(" + text + ")"
	}
	return w.leaf(text)
}

// literalTypes are those that a bare literal implies.
var literalTypes = []reflect.Type{reflect.TypeFor[int](), reflect.TypeFor[string](), reflect.TypeFor[bool]()}

// describe returns the name of v in its pool, or else what its own methods say.
func (w *walker) describe(v reflect.Value) (string, bool) {
	if name, ok := w.name(v); ok {
		return name, true
	}
	text, isError, ok := w.methods.call(v)
	switch {
	case !ok:
		return "", false
	case isError:
		return "error(" + w.quote(text, len(text)) + ")", true
	case text == "" || len(text) > max(w.budget, minText) || oneLine(text) != text:
		return w.quote(text, len(text)), true
	}
	return text, true
}

// compound prints parts of v while the budget lasts. Of size parts, part can give the first known.
func (w *walker) compound(v reflect.Value, how typing, size, known int, part func(int) (string, reflect.Value)) node {
	name := ""
	if how != elided {
		name = typeName(v.Type())
	}
	n := w.leaf(name)
	n.braces = true
	for i := range size {
		if w.budget <= 0 || i == known {
			n.parts = append(n.parts, node{text: fmt.Sprintf("… %d more", size-i)})
			break
		}
		key, value := part(i)
		// One large field must not crowd out those after it.
		reserve := 0
		if v.Kind() == reflect.Struct {
			reserve = min((size-i-1)*minText*2, w.budget/2)
		}
		w.budget -= reserve
		child := w.walk(value, elided)
		w.budget += reserve
		child.key = key
		n.parts = append(n.parts, child)
	}
	return n
}

func (w *walker) scalar(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	}
	return w.quote(v.String(), v.Len())
}

// quote quotes as much of s as the budget allows. s begins a text of size bytes.
func (w *walker) quote(s string, size int) string {
	room := max(w.budget, minText)
	s = prefix(s, room)
	for len(s) > minText+utf8.UTFMax && len(strconv.Quote(s)) > room+len(`""`) {
		s = prefix(s, len(s)*3/4)
	}
	if len(s) < size {
		return strconv.Quote(s) + omitted(size-len(s), "byte")
	}
	return strconv.Quote(s)
}

type entry struct {
	key, value reflect.Value
	text       string // of a key with no natural order
}

// entries returns those of a map in order of key.
func (w *walker) entries(m reflect.Value) []entry {
	if w.sorting || w.budget <= 0 || m.Len() > maxSorted {
		return nil
	}
	entries := make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		e := entry{key: key, value: value}
		if !key.CanInt() && !key.CanUint() && !key.CanFloat() && key.Kind() != reflect.String {
			sorter := walker{Printer: w.Printer, methods: w.methods, budget: keyBudget, sorting: true}
			e.text = sorter.walk(key, elided).line()
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		switch {
		case a.key.CanInt():
			return cmp.Compare(a.key.Int(), b.key.Int())
		case a.key.CanUint():
			return cmp.Compare(a.key.Uint(), b.key.Uint())
		case a.key.CanFloat():
			return cmp.Compare(a.key.Float(), b.key.Float())
		case a.key.Kind() == reflect.String:
			return cmp.Compare(a.key.String(), b.key.String())
		}
		return cmp.Compare(a.text, b.text)
	})
	return entries
}
