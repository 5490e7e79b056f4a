package gosrc

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// An edit replaces a range of the source.
type edit struct {
	from, to token.Pos
	text     string
}

// copy returns the function of l under a new name, calling callee, with the script if there is one.
func (f *file) copy(l link, name, callee, script string) string {
	params := l.fn.Type.Params
	edits := []edit{
		{l.fn.Name.Pos(), l.fn.Name.End(), name},
		{params.Pos(), params.End(), strings.Replace(f.text(params.Pos(), params.End()), "testing.F", "testing.T", 1)},
		{l.call.Pos(), l.call.Pos() + token.Pos(len(f.callee(l.call))), callee},
	}
	if script != "" {
		edits = append(edits, edit{l.call.Args[1].End(), l.call.Args[1].End(), ", " + script})
	}
	ast.Inspect(l.fn.Body, func(node ast.Node) bool {
		if f.isOtherSearch(l, node) {
			space := f.text(l.fn.Pos(), node.Pos())
			space = space[len(strings.TrimRight(space, " \t\r\n")):]
			edits = append(edits, edit{node.Pos() - token.Pos(len(space)), node.End(), ""})
			return false
		}
		// A test's log is indented, which would change a raw string of several lines.
		if lit, ok := node.(*ast.BasicLit); ok && strings.Contains(lit.Value, "\n") {
			text, _ := strconv.Unquote(lit.Value)
			edits = append(edits, edit{lit.Pos(), lit.End(), strconv.Quote(text)})
		}
		return true
	})
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	source, at := "", l.fn.Pos()
	for _, e := range edits {
		source, at = source+f.text(at, e.from)+e.text, e.to
	}
	return source + f.text(at, l.fn.End())
}

// isOtherSearch reports whether node is a statement that runs some other search, and can be left
// out without leaving a variable unused.
func (f *file) isOtherSearch(l link, node ast.Node) bool {
	if _, ok := node.(*ast.ExprStmt); !ok || holds(node, l.call) {
		return false
	}
	var searches bool
	for inner := range ast.Preorder(node) {
		if name, ok := inner.(*ast.Ident); ok && l.declares(name.Name, node) {
			return false
		}
		if call, ok := inner.(*ast.CallExpr); ok && (f.isEntry(call) || f.callee(call) == f.callee(l.call)) {
			searches = true
		}
	}
	return searches
}

// declares reports whether the function has a variable of that name outside the given node.
func (l link) declares(name string, outside ast.Node) bool {
	for node := range ast.Preorder(l.fn.Body) {
		var declared []ast.Expr
		switch node := node.(type) {
		case *ast.AssignStmt:
			declared = node.Lhs
		case *ast.RangeStmt:
			declared = []ast.Expr{node.Key, node.Value}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				declared = append(declared, name)
			}
		}
		if !holds(outside, node) && slices.ContainsFunc(declared, func(e ast.Expr) bool { id, ok := e.(*ast.Ident); return ok && id.Name == name }) {
			return true
		}
	}
	return false
}

// isInLoop reports whether the site is reached once for each row of a table.
func (f *file) isInLoop() bool {
	for _, l := range f.chain {
		for node := range ast.Preorder(l.fn) {
			switch node.(type) {
			case *ast.ForStmt, *ast.RangeStmt:
				if holds(node, l.call) {
					return true
				}
			}
		}
	}
	return false
}

func holds(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}
