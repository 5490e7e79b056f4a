// Package vet finds in source code what a run of hegel would refuse, and what reflection cannot see.
//
// Package discover reads the machines, as it does for a run; this package shows it their types from go/types.
// Where the source leaves something open, such as a slice of options, it assumes the best.
package vet

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/hegel/hegel/internal/discover"
)

// Analyzer checks the packages that import hegel.
var Analyzer = &analysis.Analyzer{
	Name: "hegel",
	Doc:  "report mistakes in hegel machines, properties and options",
	Run:  run,
}

// A checker holds what is known of one package.
type checker struct {
	*analysis.Pass
	functions   map[token.Pos]*ast.FuncDecl // by the place of the name
	assignments map[*types.Var][]ast.Expr   // to variables and fields
	scanned     map[ast.Node]bool           // functions searched for the outer test
	wrapped     typeutil.Map                // to checked
	findings    []finding
}

type finding struct {
	pos     token.Pos
	message string
}

func run(pass *analysis.Pass) (any, error) {
	if !slices.ContainsFunc(pass.Pkg.Imports(), func(p *types.Package) bool { return p.Path() == discover.Module }) {
		return nil, nil
	}
	c := &checker{Pass: pass, functions: map[token.Pos]*ast.FuncDecl{}, assignments: map[*types.Var][]ast.Expr{}, scanned: map[ast.Node]bool{}}
	for n := range c.nodes() {
		c.index(n)
	}
	var passed []types.Type
	for n := range c.nodes() {
		switch n := n.(type) {
		case *ast.StructType:
			c.checkTags(n)
		case *ast.CallExpr:
			c.checkOption(n)
			if machine := c.checkEntryPoint(n); machine != nil {
				passed = append(passed, unwrap(machine))
			}
		}
	}
	c.checkOtherMachines(passed)

	slices.SortFunc(c.findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.pos, b.pos), cmp.Compare(a.message, b.message))
	})
	for _, f := range slices.Compact(c.findings) { // a machine is read once for each call
		pass.Report(analysis.Diagnostic{Pos: f.pos, Message: f.message})
	}
	return nil, nil
}

func (c *checker) report(pos token.Pos, format string, args ...any) {
	c.findings = append(c.findings, finding{pos, fmt.Sprintf(format, args...)})
}

func (c *checker) nodes() iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for _, file := range c.Files {
			for n := range ast.Preorder(file) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

func (c *checker) index(n ast.Node) {
	assign := func(to, value ast.Expr) {
		if v := c.variable(to); v != nil {
			c.assignments[v] = append(c.assignments[v], value)
		}
	}
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Body != nil {
			c.functions[n.Name.Pos()] = n
		}
	case *ast.AssignStmt:
		for i := 0; i < len(n.Lhs) && len(n.Lhs) == len(n.Rhs); i++ {
			assign(n.Lhs[i], n.Rhs[i])
		}
	case *ast.ValueSpec:
		for i := 0; i < len(n.Names) && len(n.Names) == len(n.Values); i++ {
			assign(n.Names[i], n.Values[i])
		}
	case *ast.CompositeLit:
		s := structOf(c.TypesInfo.TypeOf(n))
		for i := 0; s != nil && i < len(n.Elts); i++ {
			if pair, ok := n.Elts[i].(*ast.KeyValueExpr); ok {
				assign(pair.Key, pair.Value)
			} else {
				field := s.Field(i).Origin()
				c.assignments[field] = append(c.assignments[field], n.Elts[i])
			}
		}
	}
}

// object returns what e names, if it is a name or a selector.
func (c *checker) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return c.TypesInfo.ObjectOf(e)
	case *ast.SelectorExpr:
		return c.TypesInfo.ObjectOf(e.Sel)
	}
	return nil
}

// variable returns the variable or field that e names, or nil.
func (c *checker) variable(e ast.Expr) *types.Var {
	if v, ok := c.object(e).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

// declaration returns the source of a function of this package, or nil.
func (c *checker) declaration(obj types.Object) *ast.FuncDecl {
	if fn, ok := obj.(*types.Func); ok {
		return c.functions[c.posOf(fn)]
	}
	return nil
}

// hegelFunc returns the function of package hegel that e calls, or nil.
func (c *checker) hegelFunc(e ast.Expr) (*ast.CallExpr, *types.Func) {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if fn := typeutil.StaticCallee(c.TypesInfo, call); fn != nil && pathOf(fn) == discover.Module && fn.Signature().Recv() == nil {
			return call, fn
		}
	}
	return nil, nil
}
