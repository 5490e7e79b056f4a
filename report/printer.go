package report

import (
	"reflect"
	"strings"

	"github.com/kr/pretty"
)

// A Printer writes values much as Go source would, without package names or addresses.
// It uses String and Error methods at any depth, and says how much of a large value it cut.
type Printer struct {
	// Name, if set, is asked first about every value and part of one. It names pooled values.
	Name func(reflect.Value) (string, bool)
}

const (
	lineBudget  = 400 // bytes, roughly
	blockBudget = 4000
	blockWidth  = 80
)

// Value returns v on one line.
func (p Printer) Value(v reflect.Value) string {
	if k := v.Kind(); reflect.Bool <= k && k <= reflect.Uintptr && v.Type().PkgPath() == "" { // most of a long trace
		if _, named := p.name(v); !named {
			return new(walker).scalar(v)
		}
	}
	return p.tree(v, lineBudget).line()
}

// Block returns more of v than Value does, on several lines if it is long.
func (p Printer) Block(v reflect.Value) string { return p.tree(v, blockBudget).block() }

func (p Printer) name(v reflect.Value) (string, bool) {
	if p.Name == nil {
		return "", false
	}
	return p.Name(v)
}

func (p Printer) tree(v reflect.Value, budget int) node {
	w := walker{Printer: p, budget: budget, methods: new(methods)}
	return w.walk(v, named)
}

// A node is a printed value: text alone, or text before parts in braces.
type node struct {
	key    string // field name or map key
	text   string
	braces bool
	parts  []node
}

func (n node) line() string {
	if !n.braces {
		return n.text
	}
	parts := make([]string, len(n.parts))
	for i, part := range n.parts {
		if parts[i] = part.line(); part.key != "" {
			parts[i] = part.key + ": " + parts[i]
		}
	}
	return n.text + "{" + strings.Join(parts, ", ") + "}"
}

// A cell is finished text for pretty to lay out. Given the values themselves, pretty would print
// addresses, ignore String methods and know no bound.
type cell struct {
	order int // pretty sorts keys
	text  string
}

func (c cell) GoString() string { return c.text }

func (n node) block() string {
	if line := n.line(); len(n.parts) == 0 || width(line) <= blockWidth {
		return line
	}
	var layout string
	if n.parts[0].key != "" {
		entries := map[cell]cell{}
		for i, part := range n.parts {
			if part.key == "" { // the count of what was cut
				part.key, part.text, _ = strings.Cut(part.text, " ")
			}
			entries[cell{i, part.key}] = cell{text: part.block()}
		}
		layout = pretty.Sprint(entries)
	} else {
		var rows []cell
		for _, part := range n.parts {
			text, last := part.block(), len(rows)-1
			if last >= 0 && !part.braces && len(rows[last].text)+len(text) < blockWidth {
				rows[last].text += ", " + text
			} else {
				rows = append(rows, cell{text: text})
			}
		}
		layout = pretty.Sprint(rows)
	}
	return n.text + layout[strings.IndexByte(layout, '{'):]
}
