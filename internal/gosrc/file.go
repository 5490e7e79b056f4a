package gosrc

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A Site is the call of an entry point.
type Site struct {
	Package   string // the import path of its package
	File      string
	Line      int
	Callers   []int         // the lines of that file that led to it, innermost first
	Prototype reflect.Value // a copy, if the machine is one, as a run may change it
	Test      string        // its full name
}

// A file is the source around a Site, as far as it can be read.
type file struct {
	path    string            // of its package
	imports map[string]string // by path: the name given to the import, if any
	hegel   string            // how it qualifies this module's names

	source string
	fset   *token.FileSet
	chain  []link // from the site out to its test; nil unless all are in this file
}

// A link is a function, and its call of the entry point or of the helper that leads there.
type link struct {
	fn   *ast.FuncDecl
	call *ast.CallExpr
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
	top, _, _ := strings.Cut(site.Test, "/")
	var chain []link
	leadsOn := f.isEntry
	for _, line := range append([]int{site.Line}, site.Callers...) {
		l, ok := f.findCall(parsed, line, leadsOn)
		if !ok {
			continue // a function literal that is called where it stands
		}
		if chain = append(chain, l); l.fn.Name.Name == top {
			f.chain = chain
			break
		}
		leadsOn = func(call *ast.CallExpr) bool { return f.callee(call) == l.fn.Name.Name }
	}
	return f
}

func (f *file) findCall(parsed *ast.File, line int, wanted func(*ast.CallExpr) bool) (found link, ok bool) {
	for _, decl := range parsed.Decls {
		fn, isFunc := decl.(*ast.FuncDecl)
		if !isFunc || fn.Recv != nil {
			continue
		}
		for node := range ast.Preorder(fn) {
			call, isCall := node.(*ast.CallExpr)
			if isCall && wanted(call) && f.fset.Position(call.Pos()).Line <= line && line <= f.fset.Position(call.End()).Line {
				found, ok = link{fn, call}, true
			}
		}
	}
	return found, ok
}

// callee returns the function that call names, without type arguments.
func (f *file) callee(call *ast.CallExpr) string {
	name, _, _ := strings.Cut(f.text(call.Fun.Pos(), call.Fun.End()), "[")
	return name
}

// isEntry reports whether call is of an entry point that searches.
func (f *file) isEntry(call *ast.CallExpr) bool {
	name, ours := strings.CutPrefix(f.callee(call), f.hegel)
	return ours && len(call.Args) >= 2 && slices.Contains([]string{"Run", "RunConcurrent", "ForAll", "Fuzz"}, name)
}

func (f *file) text(from, to token.Pos) string {
	return f.source[f.fset.Position(from).Offset:f.fset.Position(to).Offset]
}

// typeName returns t as the file would write it, if it can.
func (f *file) typeName(t reflect.Type) (string, bool) {
	if name := t.Name(); name != "" {
		qualifier, imported := f.imports[t.PkgPath()]
		switch {
		case !token.IsIdentifier(name): // an instance of a generic type
			return "", false
		case t.PkgPath() == "" || t.PkgPath() == f.path:
			return name, true
		case qualifier == "":
			qualifier, _, _ = strings.Cut(t.String(), ".")
		}
		return qualified(qualifier) + name, imported && token.IsExported(name)
	}
	var prefix string
	switch t.Kind() {
	case reflect.Pointer:
		prefix = "*"
	case reflect.Slice:
		if prefix = "[]"; t.Elem() == reflect.TypeFor[byte]() {
			return "[]byte", true
		}
	case reflect.Array:
		prefix = fmt.Sprintf("[%d]", t.Len())
	case reflect.Map:
		key, ok := f.typeName(t.Key())
		if prefix = "map[" + key + "]"; !ok {
			return "", false
		}
	default:
		return "any", t == reflect.TypeFor[any]()
	}
	elem, ok := f.typeName(t.Elem())
	return prefix + elem, ok
}

func qualified(pkg string) string {
	if pkg == "." {
		return ""
	}
	return pkg + "."
}
