package gosrc

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A Site is the call of an entry point.
type Site struct {
	Package string // the import path of its package
	File    string
	Line    int
}

// A file is the source around a Site, as far as it can be read.
type file struct {
	path    string            // of its package
	imports map[string]string // by path: the name given to the import, if any
	hegel   string            // how it qualifies this module's names

	source string
	fset   *token.FileSet
	test   *ast.FuncDecl // nil unless the site is in a function that go test runs
	call   *ast.CallExpr
}

const module = "github.com/hegel/hegel"

func readFile(site Site) *file {
	f := &file{path: site.Package, imports: map[string]string{}, hegel: "hegel.", fset: token.NewFileSet()}
	source, _ := os.ReadFile(site.File) // without it, the test is written from types alone
	f.source = string(source)
	parsed, err := parser.ParseFile(f.fset, site.File, f.source, parser.SkipObjectResolution)
	if err != nil {
		return f
	}
	for _, spec := range parsed.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name == nil {
			f.imports[path] = ""
		} else if spec.Name.Name != "_" {
			f.imports[path] = spec.Name.Name
		}
	}
	if name := f.imports[module]; name != "" {
		f.hegel = qualified(name)
	}
	for _, decl := range parsed.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && (strings.HasPrefix(fn.Name.Name, "Test") || strings.HasPrefix(fn.Name.Name, "Fuzz")) {
			f.findCall(fn, site.Line)
		}
	}
	return f
}

func (f *file) findCall(fn *ast.FuncDecl, line int) {
	entries := []string{"Run", "RunConcurrent", "ForAll", "Fuzz"}
	for node := range ast.Preorder(fn) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) < 2 || line < f.fset.Position(call.Pos()).Line || line > f.fset.Position(call.End()).Line {
			continue
		}
		if name, ours := strings.CutPrefix(f.text(call.Fun.Pos(), call.Fun.End()), f.hegel); ours && slices.Contains(entries, name) {
			f.test, f.call = fn, call
		}
	}
}

func (f *file) text(from, to token.Pos) string {
	return f.source[f.fset.Position(from).Offset:f.fset.Position(to).Offset]
}
