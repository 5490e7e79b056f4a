// Package rewrite inserts scheduling points into Go source.
//
// A point goes before each statement that another goroutine could observe or
// affect, and between two such operations within a statement. That is all: go
// statements, channels, locks and timers are controlled by the patched runtime.
// Edits stay on their line, so positions in panics and logs do not move.
package rewrite

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A Package is the input of a rewrite.
type Package struct {
	Path     string
	Sources  map[string]string // by file name
	Importer types.Importer
	Trim     func(file string) string // a file's name in reports
}

// Rewrite returns the files that change, and a new one that they need.
func (p Package) Rewrite() (map[string]string, error) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range slices.Sorted(maps.Keys(p.Sources)) {
		if filepath.Base(name) == "_testmain.go" {
			return nil, nil
		}
		syntax, err := parser.ParseFile(fset, name, p.Sources[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, syntax)
	}
	info := &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	pkg, err := (&types.Config{Importer: p.Importer}).Check(p.Path, fset, files, info)
	if err != nil {
		return nil, err
	}
	changed := map[string]string{}
	added := &helpers{Package: pkg, Tuples: map[int]bool{}}
	tries := triesLocks(info)
	for _, syntax := range files {
		lines := fset.File(syntax.FileStart)
		if strings.HasPrefix(filepath.Base(lines.Name()), "_cgo_") {
			continue
		}
		f := &file{
			facts: newFacts(pkg, info, syntax, tries), helpers: added, listed: map[ast.Stmt]bool{},
			lines: lines, text: p.Sources[lines.Name()], trim: p.Trim,
		}
		if f.rewrite(syntax); len(f.edits) > 0 {
			changed[lines.Name()] = f.edited()
		}
	}
	if len(changed) > 0 {
		changed["points.go"], err = added.source()
	}
	return changed, err
}

// A file collects the edits to one source file.
type file struct {
	facts
	helpers *helpers
	listed  map[ast.Stmt]bool // statements of a block, as opposed to the header of an if, for or switch
	lines   *token.File
	text    string
	trim    func(string) string
	edits   []edit
}

// An edit replaces the text between two offsets.
type edit struct {
	from, to int
	text     string
}

func (f *file) rewrite(syntax *ast.File) {
	for _, group := range syntax.Comments {
		for _, c := range group.List {
			// The runtime's own generator cannot be seeded, but its twin can.
			if rest, ok := strings.CutSuffix(strings.TrimSpace(c.Text), " runtime.cheaprand"); ok && strings.HasPrefix(rest, "//go:linkname ") {
				f.replace(c.Pos(), c.End(), rest+" runtime.fastrand")
			}
		}
	}
	ast.Inspect(syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return !forbidsPoints(n)
		case *ast.CallExpr:
			f.watchMaps(n)
		case *ast.BlockStmt:
			f.statements(n.List)
		case *ast.CaseClause:
			f.statements(n.Body)
		case *ast.CommClause:
			f.statements(n.Body)
		}
		return true
	})
}

// forbidsPoints reports whether a directive limits what the function may call.
func forbidsPoints(fn *ast.FuncDecl) bool {
	return fn.Doc != nil && slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool {
		return strings.HasPrefix(c.Text, "//go:nosplit") || strings.HasPrefix(c.Text, "//go:uintptrkeepalive")
	})
}

func (f *file) replace(from, to token.Pos, text string) {
	f.edits = append(f.edits, edit{f.lines.Offset(from), f.lines.Offset(to), text})
}

func (f *file) insert(at token.Pos, text string) { f.replace(at, at, text) }

// source returns a node's text as it was written.
func (f *file) source(n ast.Node) string { return f.between(n.Pos(), n.End()) }

func (f *file) between(from, to token.Pos) string {
	return f.text[f.lines.Offset(from):f.lines.Offset(to)]
}

// call begins a call of the named helper for the line at pos.
func (f *file) call(helper string, pos token.Pos) string {
	at := f.lines.Position(pos)
	return fmt.Sprintf("_hegel_%s(%q", helper, fmt.Sprintf("%s:%d", f.trim(at.Filename), at.Line))
}

// edited applies the edits. Those at one offset keep the order of their making.
func (f *file) edited() string {
	slices.SortStableFunc(f.edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var out strings.Builder
	done := 0
	for _, e := range f.edits {
		out.WriteString(f.text[done:e.from])
		// A helper's name must not run into a keyword, as in return<-c.
		if before := out.String(); strings.HasPrefix(e.text, "_") && token.IsIdentifier(before[len(before)-1:]) {
			out.WriteByte(' ')
		}
		out.WriteString(e.text)
		done = e.to
	}
	return out.String() + f.text[done:]
}
